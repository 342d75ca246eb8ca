"""Programs whose operands a row of programs.yml cannot describe in full. Each reader returns what it prints."""

import base64
import posixpath
import re
import shlex
from collections.abc import Callable
from typing import TYPE_CHECKING

from autopilot.facts.files import sed as sed_scripts
from autopilot.facts.files.ledger import resolved
from autopilot.facts.files.record import Change
from autopilot.facts.rows import Command
from autopilot.facts.shell import scripts
from autopilot.facts.shell.invocation import Invocation
from autopilot.facts.texts import ANY_FILE, UNTOLD, Text, shown, unescaped

if TYPE_CHECKING:
    from autopilot.facts.shell.commands import Shell

FOUND = f"{UNTOLD}{{}}"  # whatever `find` selects
_CHANGES_A_DATABASE = re.compile(
    r"(?i)\b(?:insert +into|delete +from|update +\w+ +set|(?:create|drop|alter) +(?:table|index|view))\b"
)
_FORMAT = re.compile(r"%(?:%|[-#0 +]*\d*(?:\.\d+)?[a-zA-Z])")
_RUNS_IN_GIT = re.compile(
    r"(?i)(?:alias\.[\w-]+|core\.(?:editor|pager|sshcommand|fsmonitor)|sequence\.editor|diff\.external)"
)


def touch_files(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    folder, name = shell.found
    for path, action in call.files:
        if path == FOUND and action in ("modify", "rewrite") and folder:
            path, action = f"{folder.rstrip('/')}/", "rewrite"
        shell.ledger.act(f"{path}/{name}" if path == FOUND and name else path, action)
    if not call.files and fed != "" and call.program == "remove-item" and call.reading.row.operands == "delete*":
        shell.ledger.act(ANY_FILE, "delete")  # whatever the pipe gives it
    if not call.files and fed == "":
        # A program that is given nothing may take its input from the folder that it was sent to.
        is_sent = shell.ledger.folder != shell.ledger.run_folder and call.reading.row.operands == "use*"
        if is_sent or call.reading.row.bare == ".":
            shell.ledger.act(".", "use")
    return None


def print_(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    words = [*call.given]
    if call.program == "echo":
        letters = ""
        while words and re.fullmatch(r"-[neE]+", words[0]):
            letters += words.pop(0)
        return (unescaped(" ".join(words)) if "e" in letters else " ".join(words)) + "\n" * ("n" not in letters)
    if words[:1] == ["-v"]:
        return ""
    template, *values = (words[1:] if words[:1] == ["--"] else words) or [""]
    template, printed = unescaped(template), list[str]()
    values.reverse()

    def value(place: re.Match[str]) -> str:
        text = "%" if place[0] == "%%" else values.pop() if values else ""
        return unescaped(text) if place[0] == "%b" else text if place[0] in ("%s", "%d", "%%") else UNTOLD + text

    while not printed or (values and len(printed) * len(template) < 1 << 20):
        left = len(values)
        printed.append(_FORMAT.sub(value, template))
        if len(values) == left:
            return "".join(printed)
    return None if values else "".join(printed)


def cat(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    touch_files(shell, row, call, fed)
    paths = call.reading.given("read")
    if isinstance(fed, str) and fed and not paths and any(operator == "<<" for operator, _ in row.redirects):
        row.fed_text = shown(fed)
    texts = [fed if path == "-" else shell.contents(path) for path in paths or ["-"]]
    is_changed = bool(call.reading.flags) or call.program == "nl"
    if len(texts) == 1 and (call.reading.flags <= {"-n"} if call.program != "nl" else "-ba" in call.given):
        shell.is_numbered |= is_changed
        return texts[0] if not is_changed or not row.redirects else None
    known = [shell.ledger.text_of(text) for text in texts[:20]]
    return None if None in known or is_changed or len(texts) > 20 else "".join(map(str, known))


def excerpt(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    touch_files(shell, row, call, fed)
    if len(paths := call.reading.given("read")) == 1:
        shell.excerpted.append(paths[0])
    return None


def list_(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    if len(paths := call.reading.given("list") or ["."]) == 1 and not call.reading.flags & {"-R", "-d"}:
        shell.listed.append(resolved(shell.ledger.folder, paths[0]) or ANY_FILE)
    return None


def tee(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    if isinstance(fed, str) and any(operator == "<<" for operator, _ in row.redirects):
        row.fed_text = shown(fed)
    text = "\n".join(values) if (values := call.reading.given("text")) else fed
    appends = call.program == "add-content" or bool(call.reading.flags & {"--append", "-append"})
    appends = appends or (call.program == "tee" and "-a" in call.reading.flags)
    for path, _ in call.files:
        shell.ledger.write(path, text, appends=appends, action="capture" if text is None else None)
    return fed if call.program == "tee" else ""


def mkdir(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    if not shell.ledger.is_attempt:
        shell.ledger.record.folders |= {resolved(shell.ledger.folder, path) for path in call.reading.given("text")}
    return ""


def copy(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    ledger, sources, targets = shell.ledger, call.reading.given("source"), call.reading.given("target")
    if not sources or not targets:
        if call.given and not call.reading.flags & {"--help", "--version"}:
            ledger.act(ANY_FILE, "write")
        return ""
    taken = None if call.program == "ln" else "read" if call.program in ("cp", "install", "copy-item") else "delete"
    target = targets[0]
    is_folder = len(sources) > 1 or target.endswith("/") or posixpath.basename(target) in (".", "..")
    is_folder = is_folder or bool(call.reading.flags & {"-t", "--target-directory"} and "-item" not in call.program)
    is_folder = is_folder or (
        (resolved(ledger.folder, target) or "") in ledger.record.folders and "-T" not in call.given
    )
    for source in sources:
        if call.program == "rename-item":
            target = posixpath.join(posixpath.dirname(source), target)
        name = posixpath.basename(source.rstrip("/")) if source != UNTOLD else ANY_FILE
        ledger.copy(source, f"{target.rstrip('/')}/{name}" if is_folder else target, taken=taken)
        if taken != "read":
            ledger.act(source, "use")
    return ""


def sed(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    ledger, reading, is_sed = shell.ledger, call.reading, call.program in ("sed", "gsed")
    patterns, paths = reading.given("pattern"), reading.given("modify")
    if patterns[:1] == [""] and paths:  # macOS takes a suffix after -i
        patterns, paths = paths[:1], paths[1:]
    text = "\n".join(patterns)
    script = sed_scripts.read_sed(
        text if is_sed else re.sub(r"\$(\d)|(?<![\\$])(&)", r"\\\1\2", text),
        not is_sed or bool(reading.flags & {"-E", "-r"}),
    )
    if not is_sed:
        scripts.run_code(shell, row, "perl", text, [], "")
    for command in script.commands if is_sed else ():
        scripts.run_script(shell, row, command, is_indirect=True)
    for path in script.outputs if is_sed else ():
        ledger.act(path, "capture")
    is_plain, by_line = not reading.flags & {"-n", "-f", "-s"}, not reading.flags & {"-z", "-0"}

    def edit(before: str, is_whole: bool) -> str | None:
        ledger.room -= 20 * len(before)
        is_followed = is_plain and ledger.room > 0 and (by_line or is_whole)
        return sed_scripts.applied(script, before, is_whole=is_whole, by_line=by_line) if is_followed else None

    if not call.edits_in_place or FOUND in paths:
        (excerpt if "-n" in reading.flags else touch_files)(shell, row, call, fed)
        is_saved = row.redirects and len(named := reading.given("read")) <= 1 and FOUND not in paths
        before = ledger.text_of(shell.contents(named[0]) if named else fed) if is_saved else None
        return edit(before, True) if before else None

    def edited(full: str) -> list[Change]:
        return ledger.record.transform(full, edit, sed_scripts.as_typed(script), is_exact=False)

    for path in filter(None, paths):
        ledger.act(path, "modify", edited)
    return ""


def patch(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    touch_files(shell, row, call, fed)
    named, typed = call.reading.given("read"), call.reading.given("text")
    if call.program != "patch" and typed:
        fed, typed = typed[0], []
    text = shell.ledger.text_of(shell.contents(named[0]) if named and named[0] != "-" else fed)
    row.code = shown(text) if text and not named else None
    is_reversed = bool(call.reading.flags & {"-R", "--reverse"})
    shell.ledger.patch(text, typed[0] if typed else ANY_FILE, is_reversed=is_reversed)
    return None


def find(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    words = [word for word in call.given if word not in ("-H", "-L", "-P")]
    start = next((at for at, word in enumerate(words) if word[:1] in "-!("), len(words))
    roots, tests, at = words[:start], words[start:], 0
    row.paths = tuple(map(shown, roots))
    is_plain = tests.count("-name") == 1 and not {"-o", "-or", "!", "-not", ","} & {*tests} and tests[-1] != "-name"
    name = tests[tests.index("-name") + 1] if is_plain else ""
    kept, shell.found = shell.found, (roots[0] if len(roots) == 1 else "" if roots else ".", name)
    shell.ledger.searched = resolved(shell.ledger.folder, roots[0] if roots else ".")
    while at < len(tests):
        word, at = tests[at], at + 1
        if word == "-delete":
            shell.ledger.act(f"{FOUND}/{name}", "delete")
        elif word in ("-fprint", "-fprint0", "-fprintf", "-fls") and at < len(tests):
            shell.ledger.act(tests[at], "capture")
        elif word in ("-exec", "-execdir", "-ok", "-okdir"):
            end = next((end for end in range(at, len(tests)) if tests[end] in (";", "+")), len(tests))
            scripts.run_words(shell, [each.replace("{}", FOUND) for each in tests[at:end]], is_indirect=False)
            at = end
    shell.found, shell.ledger.searched = kept, None
    return None


def xargs(shell: "Shell", row: Command, words: list[str], call: Invocation, fed: Text) -> Text:
    reading = call.reading
    start = len(words) - len(call.given) + reading.rest - 1 if reading.given("command") else len(words)
    marks = [
        word for role, at, word in reading.roles if role == "value" and "-I" in (call.given[at][:2], call.given[at - 1])
    ]
    mark = marks[0] if marks else "{}" if "-i" in reading.flags else None
    text = shell.ledger.text_of(fed) if not reading.flags & {"-0", "-d", "-a", "-n", "-L", "--null"} else None
    try:
        items = [UNTOLD] if text is None else text.strip().split("\n") if mark else shlex.split(text[:100_000])
    except ValueError:
        items = [UNTOLD]
    inner = words[start:] or ["echo"]
    if mark:
        inner = [
            word.replace(mark, items[0] if len(items) == 1 and items != [UNTOLD] else FOUND + UNTOLD) for word in inner
        ]
    if fed != "" and (feeder := shell.beside[-2:][0]).program == "find":
        shell.ledger.searched = resolved(shell.ledger.folder, feeder.paths[0] if feeder.paths else ".")
    shell.depth += 1
    shell.command(row, inner if mark else [*inner, *items], "", False)
    shell.depth -= 1
    shell.ledger.searched = None
    row.written = shown(" ".join([*words[:start], row.written]))
    return None


def evaluated(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    if call.program == "eval":
        scripts.run_script(shell, row, " ".join(call.given), is_same_shell=True, fed=fed)
        if UNTOLD in "".join(call.given) and not shell.is_guess:
            row.unread = scripts.UNSEEN
        return None
    for word in call.given:
        name, equals, value = word.partition("=")
        if equals:
            scripts.run_script(shell, row, f'{name}() {{ {value} "$@"\n}}', is_same_shell=True, is_indirect=True)
    return ""


def git(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    """A setting may name a command, and an alias then stands for it."""
    touch_files(shell, row, call, fed)
    given, subcommand = call.given, [*call.words.split(" ", 2), ""][1]
    for before, word, after in zip(["", *given], given[:30], [*given[1:], ""], strict=False):
        name, _, value = word.partition("=") if before == "-c" else (word, "", after if subcommand == "config" else "")
        if value and _RUNS_IN_GIT.fullmatch(name):
            is_alias = name.lower().startswith("alias.")
            line = value[1:] if value[0] == "!" else f"git {value}" if is_alias else value
            if is_alias:
                shell.git_aliases[name[6:]] = line
            if subcommand != name[6:]:
                scripts.run_script(shell, row, line, is_indirect=True, is_strict=False)
    if subcommand in shell.git_aliases and subcommand in given:
        line = shell.git_aliases.pop(subcommand)
        scripts.run_script(shell, row, f'{line} "$@"', arguments=[*given[given.index(subcommand) :]], is_indirect=True)
        shell.git_aliases[subcommand] = line
    return None


def restore(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    for path, _ in call.files:
        shell.ledger.act(path, "modify", shell.ledger.record.restore)
    return None


def checkout(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    """With no `--`, only its extension tells a file from a branch."""
    paths = [word for word in call.reading.given("text") if not re.fullmatch(r"HEAD[~^\d]*", word)]
    if not paths or not all(re.search(r"\.[a-zA-Z]\w+\Z", path) for path in paths):
        shell.ledger.act(ANY_FILE, "rewrite")
        paths = []
    for path in paths:
        shell.ledger.act(path, "modify", shell.ledger.record.restore)
    return None


def branch(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    if call.reading.given("text"):  # it starts from another commit
        shell.ledger.act(ANY_FILE, "rewrite")
    return None


def download(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    """It saves under the last part of the address."""
    touch_files(shell, row, call, fed)
    urls = [word for word in call.given if "://" in word or "@" in word or UNTOLD in word] or call.reading.given("use")
    names = [url.partition("?")[0].rstrip("/").rpartition("/")[2] if "/" in url else "" for url in urls]
    if call.program != "git":
        for name in names or [""]:
            shell.ledger.act(name or ANY_FILE, "capture")
    elif not call.reading.given("fill") and urls:
        shell.ledger.act(f"{(names[0] or urls[0]).removesuffix('.git')}/", "rewrite")
    return None


def dd(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    for word in call.given:
        if word.startswith(("if=", "of=")):
            shell.ledger.act(word[3:], "read" if word[0] == "i" else "capture")
    return None


def jq(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    """`--arg` takes two words."""
    given = call.given
    valued = {
        at + step
        for at, word in enumerate(given)
        if re.fullmatch(r"--(?:arg|slurp|raw)(?:json|file)?", word) and word != "--slurp"
        for step in (1, 2)
    }
    paths = [word for role, at, word in call.reading.roles if role in ("text", "read") and at not in valued][1:]
    row.paths = tuple(map(shown, paths))
    for path in paths:
        shell.ledger.act(path, "read")
    return None


def database(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    touch_files(shell, row, call, fed)
    statements = "\n".join([*call.given, fed if isinstance(fed, str) else ""])
    if _CHANGES_A_DATABASE.search(statements):
        for path in call.reading.given("use"):
            shell.ledger.act("" if path == ":memory:" else path, "rewrite")
    for line in re.findall(r"(?m)^\.(?:shell|system) (.*)", statements):
        scripts.run_script(shell, row, line, is_indirect=True)
    return None


def keys(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    """What is typed into a terminal may be for any program."""
    with shell.inside():
        shell.forgives_syntax = True
        line = re.sub(r"(?:\A| )(?:Enter|C-m|C-c)\b", "\n", call.line or "")
        scripts.run_script(shell, row, line, is_indirect=True, is_strict=False)
    return None


def start(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    words = [word for word in call.given if not re.fullmatch(r"-(?:filepath|argumentlist|args|wait|nonewwindow)", word)]
    scripts.run_script(shell, row, " ".join(words), dialect="cmd", is_indirect=True)
    return None


def windows_shell(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    dialect, given = "cmd" if call.program == "cmd" else "powershell", call.given
    for at, word in enumerate(given):
        option, rest = word.lower().lstrip("/-"), given[at + 1 :]
        if word[:1] not in "-/" and (
            not at or given[at - 1].lower() not in ("-executionpolicy", "-ep", "-windowstyle")
        ):
            option, rest = "file" if word.lower().endswith(".ps1") else "c", given[at:]
        if rest and option in ("f", "file"):
            scripts.run_file(shell, row, "", [*rest])
        elif rest and option in ("e", "ec", "enc", "encodedcommand"):
            try:
                script = base64.b64decode(rest[0], validate=True).decode("utf-16-le")
            except ValueError:
                script = ANY_FILE
            scripts.run_script(shell, row, script, dialect=dialect)
        elif rest and rest != ("-",) and (option == "k" or (option and "command".startswith(option))):
            scripts.run_script(shell, row, " ".join(rest), dialect=dialect)
        else:
            continue
        return None
    if fed != "":
        scripts.run_text(shell, row, dialect, fed, ["-"], False)
    return None


READERS: dict[str, Callable[["Shell", Command, Invocation, Text], Text]] = {
    **{reader.__name__.rstrip("_"): reader for reader in (print_, cat, excerpt, list_, tee, copy, sed, patch, find)},
    **{reader.__name__: reader for reader in (evaluated, git, restore, checkout, branch, download, dd, jq, database)},
    **{reader.__name__: reader for reader in (keys, start, windows_shell, mkdir)},
}
