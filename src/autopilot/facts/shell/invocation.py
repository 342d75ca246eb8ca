"""What a command's words say by themselves: the program behind its wrappers, and what that is given."""

import posixpath
import re
import shlex
from functools import lru_cache

from msgspec import Struct

from autopilot.facts.programs import Reading, head_row, obeyed_by, read, reading_of, subcommand_places, table
from autopilot.facts.texts import ANY_FILE, UNTOLD, shown

MAX_WRAPPERS = 20
_VERSIONED = re.compile(r"(python|pypy|pip|node|ruby|perl|php|gcc|g\+\+|clang|lua)[-\d.]*|py|nodejs")
# By custom such a variable, where the environment sets it, names Python.
_PYTHON_VARIABLE = re.compile(UNTOLD + r"\$\{?\w*?PY(?:THON)?(?:_?BIN|3)?(?::-python3?)?\}?")
_LOOKED_UP = re.compile(UNTOLD + r"(?:\$\(|`)(?:which|command -v) ([\w.+-]+)[)`]")
_INSTALLED = re.compile(
    r"\A/s?bin/|\A/usr/|\A/opt/.*bin/|\A[A-Za-z]:/(?:Windows|Program)"
    r"|(?:node_modules/\.bin|vendor/bin|env\w{0,20}/(?:bin|Scripts)|\.(?:local|cargo|bun)/bin|go/bin|conda.{0,40}/bin)/"
)
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_LIKE_A_PATH = re.compile(r"[/._$*]|[a-z]-[a-z]")
_BEFORE_A_PATH = re.compile(r"(?:[-\w]+=)?(?:@|file://|[\w@^~.-]*:(?!:))?")
_HAS_EXTENSION = re.compile(r"[^/.]\.\w+\Z")
_ON_A_HOST = re.compile(r"[^/]{2,}:")
_GLOB = re.compile(r"[*?]|\[.+\]")
_HANDED_ON = ("script", "handed", "line", "words", "command")
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_NAMED_FILES = ("read", "list", "delete", "touch", "modify", "capture", "source", "target")


class Invocation(Struct, gc=False):
    # The first nine are as in `shell_commands`.
    program: str
    arguments: tuple[str, ...]
    command: str
    plain: str
    words: str
    paths: tuple[str, ...]
    script: str | None
    is_module: bool
    edits_in_place: bool
    written: str
    executable: str  # these keep the marks of what cannot be told
    given: tuple[str, ...]
    reading: Reading
    before: Reading  # of the options before a subcommand
    reader: str
    folder: str
    files: list[tuple[str, str]]  # each path, and what is done to it
    obeys: list[str] = []
    code: str | None = None
    line: str | None = None  # the words that it joins, and hands to a shell
    file: str | None = None  # of the script that it runs
    is_known: bool = True
    hands_on: bool = False  # it is given code or a command to run
    unread: str | None = None


def invocation_of(words: tuple[str, ...]) -> Invocation:
    is_short = len(words) < 50 and sum(map(len, words)) < 20_000
    return _remembered(words) if is_short else _invocation(words)


def program_name(executable: str) -> str:
    if UNTOLD in executable and _PYTHON_VARIABLE.fullmatch(executable):
        return "python"
    if UNTOLD in executable and (found := _LOOKED_UP.fullmatch(executable)):
        executable = found[1]
    name = executable.rpartition("/")[2]
    if name.endswith((")", "`")) or (UNTOLD in executable and UNTOLD not in name and {*name} & {*")}`"}):
        name = executable  # the last slash is inside an expansion, and ends no folder
    if name.lower().endswith((".exe", ".cmd", ".bat")):
        name = name[:-4].lower()
    if found := _VERSIONED.fullmatch(name):
        return {"pypy": "python", None: "node" if name == "nodejs" else "python"}.get(found[1], found[1])
    return name


def _invocation(words: tuple[str, ...]) -> Invocation:
    at, folder, is_module, beside = 0, "", False, list[tuple[str, str]]()
    for _ in range(MAX_WRAPPERS):
        executable, program, given = words[at], program_name(words[at]), words[at + 1 :]
        if is_module:
            program = executable
        elif program.startswith("git-") and program != "git-lfs":
            program, given = "git", (program[4:], *given)
        elif program in ("tar", "jar", "ar") and given and given[0].isalpha():
            given = (f"-{given[0]}", *given[1:])
        reading = reading_of(program, given)
        head = head_row(program) if program in table() else None
        places = subcommand_places(head, given) if head else []
        before = read(head, given[: places[0]] if places and head.reader != "make" else given) if head else reading
        for step in [*before.given("folder"), *(reading.given("folder") if head else ())]:
            folder = posixpath.join(folder, step)
        inner = next(((role, place) for role, place, _ in reading.roles if role in ("command", "module")), None)
        if inner is None or reading.row.reader == "xargs":
            break
        beside += [(path, "capture") for path in reading.given("capture")]
        start = at + 1 + inner[1]
        while start < len(words) and _ASSIGNMENT.match(words[start]):
            start += 1
        if start == len(words) or " " in words[start].partition("/")[0].partition(UNTOLD)[0]:
            break
        at, is_module = start, inner[0] == "module"
        if is_module and words[at].startswith("-m"):
            words = (*words[:at], "-m", words[at][2:], *words[at + 1 :])
            at += 1

    row = reading.row
    if program == "ssh" and (host := "".join(reading.given("text")).rpartition("@")[2]) not in _THIS_MACHINE:
        folder = f"ssh:{shown(host)}/~"
    file = next(iter(reading.given("file")), None) if row.language != "awk" else None
    script = None if file == "-" else file
    if script is None and not is_module and "/" in executable and not _INSTALLED.search(executable):
        script = None if executable.endswith((")", "`")) else executable
    if script and script != executable and not row.reader and posixpath.basename(script) in table():
        row = (reading := _as_script(reading, posixpath.basename(script), given)).row
    elif row.says_something and row.roles[:1] == ["file"] and reading.rest < len(given):
        passed = reading_of("", given[reading.rest :])
        reading.roles = [role for role in reading.roles if role[0] != "use"]
        reading.roles += [(role, place + reading.rest, word) for role, place, word in passed.roles]

    readable = _readable(reading, given)
    command = " ".join([program, *readable])
    operands = _operands(head, readable)
    if script and script != executable and " " not in script and program not in ("source", "."):
        operands = [posixpath.basename(script), *operands[1:]]
    else:
        operands.insert(0, program)
    plain = command
    if head and places and readable:
        second = places[1] if given[places[0]] == "compose" and len(places) > 1 else places[0]
        plain = " ".join([program, *given[places[0] : places[0] + (second > places[0])], *readable[second:]])
    obeys = obeyed_by(program, operands[1:3])
    is_batch = executable.lower().endswith((".bat", ".cmd")) and program not in table()
    modifies = row.roles[-1:] == ["modify*"] and program != "git"
    invocation = Invocation(
        shown(program),
        tuple(shown(word) for word in given if word != UNTOLD),
        shown(command).rstrip(),
        shown(plain).rstrip(),
        shown(" ".join(operands)).rstrip(),
        tuple(shown(word) for word in reading.given(*_NAMED_FILES) if shown(word)) if program != "git" else (),
        shown(script) if script and program not in ("source", ".") else None,
        is_module,
        modifies,
        shown(" ".join([*words[: at + 1], *readable])).rstrip(),
        executable,
        given,
        reading,
        before,
        row.reader or (head.reader if head else ""),
        folder,
        [*beside, *_files(reading)],
        code=next(iter(reading.given("code")), None),
        obeys=obeys,
        line=_line(reading, given),
        file=script or (executable if ("." in program[1:] or is_batch) and not is_module else None),
        is_known=program in table() and script is None and not is_module,
        hands_on=bool(row.language or row.runs or obeys or reading.given(*_HANDED_ON)),
    )
    if UNTOLD in program or _GLOB.search(program):
        invocation.unread = "its program is a variable"
    elif head and places and head.reader != "make" and (UNTOLD in given[places[0]] or _GLOB.search(given[places[0]])):
        invocation.unread = "its subcommand is a variable"
    return invocation


_remembered = lru_cache(maxsize=50_000)(_invocation)


def _line(reading: Reading, given: tuple[str, ...]) -> str | None:
    for role, at, word in reading.roles if reading.row.reader != "xargs" else ():
        if role in ("line", "words", "command"):
            return " ".join([word, *(map(shlex.quote, given[at + 1 :]) if role == "words" else given[at + 1 :])])
    return None


def _as_script(reading: Reading, name: str, given: tuple[str, ...]) -> Reading:
    """A script that has rows of its own, such as `manage.py`."""
    inner = reading_of(name, given[reading.rest :])
    inner.roles = [(role, at + reading.rest, word) for role, at, word in inner.roles]
    return inner


def _readable(reading: Reading, given: tuple[str, ...]) -> list[str]:
    """The arguments with '' for prose, code and search patterns, so that a rule sees only what ran. A path stays."""
    if reading.row.reader == "print":
        return []
    words = list(given)
    kept = {at for role, at, _ in reading.roles if role in _NAMED_FILES or reading.row.name.startswith("cd|")}
    for at, word in enumerate(words):
        if (" " in word or "\n" in word) and at not in kept:
            words[at] = "''"
    if reading.row.reader != "sed":
        for role, at, word in reading.roles:
            if role == "pattern" and word == given[at]:
                words[at] = "''"
    return words


def _operands(head: object, words: list[str]) -> list[str]:
    valued = getattr(head, "valued", ())
    return [
        word for before, word in zip(["", *words], words, strict=False) if word[:1] not in "-+" and before not in valued
    ]


def _files(reading: Reading) -> list[tuple[str, str]]:
    row, files = reading.row, list[tuple[str, str]]()
    for role, _, word in reading.roles:
        if role in ("read", "delete", "touch", "modify", "capture", "rewrite") and word:
            files.append((word, role))
        elif role == "use" and len(files) < 100 and " " not in word and _LIKE_A_PATH.search(word) and word[0] != "!":
            before = _BEFORE_A_PATH.match(word)
            if (path := word[before.end() if before else 0 :]) and not path.startswith(("-", "//")):
                files.append((path, role))
        elif role == "fill":
            files.append((f"{word.rstrip('/')}/", "rewrite"))
        elif (role == "reformat" or (role == "output" and ("." in word or "/" in word))) and not _ON_A_HOST.match(word):
            is_file = _HAS_EXTENSION.search(word) or word.startswith("/dev/") or word == UNTOLD
            files.append((word if is_file else f"{word.removesuffix('/...').rstrip('/')}/", "rewrite"))
    if row.changes:
        files.append((ANY_FILE if row.changes == "$" else row.changes, "rewrite"))
    if row.bare == "./" and not any(action == "rewrite" for _, action in files):
        files.append((row.bare, "rewrite"))
    return files
