"""Follows what a command has something else run: a script, some code, or a file that the run wrote."""

import posixpath
import re
import textwrap
from collections.abc import Callable
from fnmatch import fnmatch
from functools import partial
from typing import TYPE_CHECKING

from autopilot.facts.code.foreign import foreign_effects
from autopilot.facts.code.machine import Entry, effects_of
from autopilot.facts.code.outline import language_of
from autopilot.facts.code.values import Effect
from autopilot.facts.files.ledger import TOO_MUCH, resolved
from autopilot.facts.files.record import File
from autopilot.facts.programs import table
from autopilot.facts.rows import Command
from autopilot.facts.shell.bash import read_bash
from autopilot.facts.shell.complaints import names
from autopilot.facts.shell.invocation import Invocation, program_name
from autopilot.facts.shell.tree import Block, Simple
from autopilot.facts.shell.windows import read_cmd, read_powershell
from autopilot.facts.shell.words import with_arguments
from autopilot.facts.texts import ANY_FILE, HOLE, UNTOLD, Contents, Text, shown

if TYPE_CHECKING:
    from autopilot.facts.shell.commands import Shell

SHELLS: dict[str, Callable[[str], Block]] = {"bash": read_bash, "powershell": read_powershell, "cmd": read_cmd}
UNSEEN = "it runs text that the trace does not show"
FOREIGN = "it runs a file whose text the trace does not show"
_FOLLOWED = ("python", "javascript", "typescript", "tsx")
_BY_ENDING = {"ps1": "powershell", "bat": "cmd", "cmd": "cmd"}
_NAMES_A_COMMAND = re.compile(r"-[cx]|--(?:[a-z]+-)*(?:exec|execute|cmd|command|run|hook)")
# A program's output, or a variable that was set to something unknown. One from the environment is the user's.
_MAY_BE_SYNTAX = re.compile(rf"{UNTOLD}(?:\$\(|`|\$\w+{UNTOLD}|\Z)")
_VERBS = {"install", "test", "patch", "split", "rename", "sort", "diff"}  # more often a subcommand than a program
_WRITES = {"write", "append", "modify"}


def follow(shell: "Shell", row: Command, call: Invocation, fed: Text) -> None:
    reading, language = call.reading, call.reading.row.language
    for script in reading.given("script"):
        name, *arguments = reading.given("text") or ["sh"]
        run_script(shell, row, script, arguments=[name, *arguments], fed=fed)
    for script in reading.given("handed"):
        run_script(shell, row, script, is_indirect=True, is_strict=False)
    if call.line is not None and not reading.row.reader:
        run_script(shell, row, call.line, is_indirect=True, is_strict=False, fed=fed)
    if reading.row.runs:
        run_words(shell, [*reading.row.runs.split(), *(word for word in call.given if word[:2] in ("-f", "--"))])
    if call.obeys:
        _obey(shell, row, call)

    passed = list(call.given[reading.rest :])
    if language == "sql":
        row.statements = shown(f"{' '.join(call.given)}\n{fed if isinstance(fed, str) else ''}".rstrip())
    elif call.code is not None:
        run_code(shell, row, language, call.code, ["-c", *passed], "<string>")
    elif call.is_module:
        _import(shell, row, "python", call.program, ".", [*call.given])
    elif call.file and call.file not in ("/dev/stdin", "-"):
        is_sourced = call.program in ("source", ".")
        arguments = [call.file, *(passed if call.file != call.executable else call.given)]
        if call.file.startswith("/dev/fd/"):
            run_text(shell, row, language, shell.pipes.get(call.file), arguments, is_sourced)
        elif not run_file(shell, row, language, arguments, is_sourced, fed) and (
            language or call.program not in table()
        ):
            _guess(shell, arguments[1:], writes=call.file == call.executable)
    elif language and language != "awk" and call.line is None and not reading.given("script") and fed != "":
        if not reading.flags & {"--version", "-V", "--help"}:
            run_text(shell, row, language, fed, ["-", *passed], call.program in ("source", "."))
    elif not call.is_known:  # it may be a script of the run's own, in a folder of the PATH
        is_own = shell.ledger.record.script(call.program) and run_file(shell, row, "", [call.program, *call.given])
        _guess(shell, [] if is_own else [*call.given], writes=False)


def run_script(
    shell: "Shell",
    row: Command,
    script: str,
    *,
    dialect: str = "bash",
    arguments: list[str] | None = None,
    fed: Text = "",
    is_indirect: bool = False,
    is_same_shell: bool = False,
    is_strict: bool = True,
) -> None:
    """With `is_strict`, an unknown part of the text may be syntax. Otherwise it is taken for one word."""
    if is_strict and not shell.is_guess and _MAY_BE_SYNTAX.search(script):
        row.unread = UNSEEN
    if not _can_afford(shell, row, script):
        return
    # Those commands have been walked. To walk them again at each depth would double the work each time.
    for value in sorted({*shell.nested[-100:]}, key=lambda text: (-len(text), text)) if UNTOLD in script else ():
        script = script.replace(value, HOLE)
    is_attempt = shell.ledger.is_attempt
    with shell.inside(is_indirect=is_indirect, is_same_shell=is_same_shell):
        shell.is_skipping |= is_attempt
        if not is_same_shell:
            shell.variables = {name: value for name, value in shell.variables.items() if name in shell.exported}
            shell.doubts, shell.stops_at_failure = 0, False
        if arguments:
            shell.variables = with_arguments(shell.variables, arguments[1:]) | {"0": arguments[:1]}
        shell.walk(SHELLS[dialect](script), fed)


def run_words(shell: "Shell", words: list[str], *, is_indirect: bool = True, fed: Text = "") -> None:
    is_attempt = shell.ledger.is_attempt
    with shell.inside(is_indirect=is_indirect):
        shell.is_skipping |= is_attempt
        shell.walk(Simple([*words]), fed)


def run_text(shell: "Shell", row: Command, language: str, text: Text, arguments: list[str], is_sourced: bool) -> None:
    """Text that a program takes from its input."""
    if isinstance(text, Contents) and not text.replacements:
        run_file(shell, row, language, [text.path, *arguments[1:]], is_sourced)
    elif not isinstance(text, str):
        row.unread = None if shell.is_guess else "it runs the output of another program"
    elif language in (*SHELLS, "handed"):
        dialect, is_handed = ("bash", True) if language == "handed" else (language, False)
        run_script(
            shell, row, text, dialect=dialect, arguments=arguments, is_indirect=is_handed, is_same_shell=is_sourced
        )
    else:
        run_code(shell, row, language, text, arguments, "<stdin>")


def run_code(shell: "Shell", row: Command, language: str, code: str, arguments: list[str], name: str) -> None:
    if language != "awk":
        row.code = shown(code)
    if language in _FOLLOWED:
        shell.ledger.note_code(row, "inline", None, language, [(row.code or "", None)])
    if code.startswith(UNTOLD) and not re.search(r"[\s;]", re.sub(r"\$\(.*\)|`.*`", "", code[:300])):
        row.unread = None if shell.is_guess else UNSEEN
    elif _can_afford(shell, row, code):
        effects = _effects(language, code, arguments)
        row.writes_in_code = language != "awk" and any(effect.kind in _WRITES for effect in effects)
        _carry_out(shell, row, language, effects, name, ".")


def run_file(
    shell: "Shell", row: Command, language: str, arguments: list[str], is_sourced: bool = False, fed: Text = ""
) -> bool:
    """Returns whether the run has had a hand in the file. What any other script does inside is never seen."""
    path, ledger = arguments[0], shell.ledger
    ledger.act(path, "run")
    full = resolved(ledger.folder, path) or path
    if full.endswith(UNTOLD) or UNTOLD in full.rpartition("/")[2]:
        if any(file.typed or file.is_foreign for file in ledger.record.files.values()) and not shell.is_guess:
            row.unread = "its script is a variable"
        return False
    found = map(ledger.record.script, ledger.record.matches(full) if "*" in full else [full])
    files = [file for file in found if file and (file.typed or file.may_hold or file.is_foreign)]
    for file in files:
        if file.is_foreign and not shell.is_guess and not ledger.is_attempt:
            row.unread = FOREIGN
        was_attempt, texts = ledger.is_attempt, _texts(file)
        for at, (text, is_whole) in enumerate([*texts, *((text, False) for text in file.may_hold)]):
            ledger.is_attempt = was_attempt or at >= len(texts)
            named = _BY_ENDING.get(full.rpartition(".")[2].lower()) or language_of(full, text)
            spoken = named if named and (not language or {language, named} <= {*_FOLLOWED[1:]}) else language or "bash"
            key = (id(file), *arguments)
            if key in shell.running or not _can_afford(shell, row, text):
                continue
            shell.running.add(key)
            forgave, shell.forgives_syntax = shell.forgives_syntax, not is_whole or shell.complaints.blames(full)
            if spoken in SHELLS:
                run_script(
                    shell, row, text, dialect=spoken, arguments=arguments, fed=fed,
                    is_indirect=True, is_same_shell=is_sourced, is_strict=False,
                )  # fmt: skip
            else:
                folder, name = posixpath.split(path)
                _carry_out(shell, row, spoken, _effects(spoken, text, arguments), name, folder or ".")
            shell.running.remove(key)
            shell.forgives_syntax = forgave
        ledger.is_attempt = was_attempt
    return bool(files)


def _obey(shell: "Shell", row: Command, call: Invocation) -> None:
    """Which parts of such a file run, and on which files, is not told. So each version is read once, as an attempt."""
    ledger = shell.ledger
    ledger.room -= len(ledger.record.files)
    # A runner that is given only files of code loads those, and those that it always does.
    named = {posixpath.basename(path).partition("::")[0] for path, _ in call.files}
    is_narrowed = named and all(language_of(name, "") for name in named)
    patterns = [*named, *(each for each in call.obeys if "*" not in each)] if is_narrowed else call.obeys
    for path, file in [(path, file) for path, file in ledger.record.files.items() if file.typed]:
        key = (path, file.typed[-1])
        if key in shell.obeyed or not any(fnmatch(f"/{path}", f"*/{each}") for each in patterns):
            continue
        if not language_of(path, file.typed[0]):
            row.unread = None if shell.is_guess else "it runs tasks of the run's own, in a syntax that is not read"
            continue
        shell.obeyed.add(key)
        with shell.inside(is_indirect=True):
            shell.is_skipping = ledger.is_attempt = True
            start, ledger.folder = len(ledger.facts.file_actions), ""
            run_file(shell, row, "", [path])
            del ledger.facts.file_actions[start:]


def _texts(file: File) -> list[tuple[str, bool]]:
    """Of a file that it was given, the run answers only for what it put in."""
    if file.text is not None and file.is_own:
        unplaced = [text for text in file.typed[-50:] if file.is_stale and text.strip() not in file.text]
        return [(file.text, True), *((textwrap.dedent(text), False) for text in unplaced)]
    return [(textwrap.dedent(text), False) for text in file.put_in() if text.strip()]


def _effects(language: str, code: str, arguments: list[str], entry: Entry = ()) -> list[Effect]:
    if language not in _FOLLOWED:
        return foreign_effects(language, code)
    return effects_of(language, code, tuple(arguments if "argv" in code else arguments[:1]), entry)


def _can_afford(shell: "Shell", row: Command, text: str) -> bool:
    shell.ledger.room -= 20 * len(text) + 100
    if shell.ledger.room <= 0:
        row.unread = TOO_MUCH
    return shell.ledger.room > 0


def _carry_out(shell: "Shell", row: Command, language: str, effects: list[Effect], name: str, home: str) -> None:
    ledger = shell.ledger
    if not effects or not shell.has_room(len(effects) // 10):
        return
    kept = ledger.folder, ledger.is_attempt, ledger.refused_paths
    last_line = shell.complaints.stopped_at(name)
    if errors := shell.complaints.file_errors():
        ledger.refused_paths = partial(_is_named, errors)
    for effect in effects:
        ledger.is_attempt = kept[1] or effect.is_attempt or (last_line is not None and effect.line > last_line)
        kind, subject, text = effect.kind, effect.subject, effect.text
        if kind in ("write", "append"):
            ledger.write(subject, text, appends=kind == "append")
        elif kind in ("copy", "move"):
            ledger.copy(subject, str(text), taken="delete" if kind == "move" else "read")
        elif kind == "chdir":
            ledger.folder = resolved(ledger.folder, subject) or ANY_FILE
        elif kind == "import":
            _import(shell, row, language, subject, home, [])
        elif kind == "call":
            for end in [len(subject), *(at for at in range(len(subject) - 1, 0, -1) if subject[at] == ".")]:
                if _import(shell, row, language, subject[:end], home, [], (subject[end + 1 :], *effect.words)):
                    break
        elif kind == "run":
            run_file(shell, row, language, [subject])
        elif kind in ("shell", "argv"):
            folder = ledger.folder
            ledger.folder = (resolved(folder, effect.folder) or ANY_FILE) if effect.folder else folder
            if kind == "argv":
                run_words(shell, effect.words, fed=text or "")
            else:
                run_script(shell, row, subject, is_indirect=True, is_strict=False, fed=text or "")
            ledger.folder = folder
        elif kind == "unread":
            row.unread = None if shell.is_guess else subject
        else:
            ledger.act(subject, kind)
            if kind == "use" and (full := resolved(ledger.folder, subject)):  # code that loads a file shows it is there
                ledger.record.met(full)
    ledger.folder, ledger.is_attempt, ledger.refused_paths = kept


def _is_named(errors: list[str], path: str) -> bool:
    return any(names(line, path) for line in errors)


def _import(
    shell: "Shell", row: Command, language: str, module: str, home: str, arguments: list[str], entry: Entry = ()
) -> bool:
    """Only a module that the run wrote whole is followed. Returns whether there is one."""
    record, is_found = shell.ledger.record, False
    if language == "python":
        stem = module.lstrip(".").replace(".", "/")
        paths = [f"{stem}.py", f"{stem}/__init__.py", *[f"{stem}/__main__.py"] * (module == row.program)]
    else:
        paths = [module + ending for ending in ("", ".js", ".mjs", ".cjs", ".ts", "/index.js") if module[:1] in "./"]
    for path in paths:
        if path.rpartition("/")[2] not in record.by_name:
            continue
        full = resolved(shell.ledger.folder, posixpath.join(home, path)) or path
        file = record.find(full) or (record.script(full) if "/__" not in path else None)
        if file and file.is_own and file.text and (key := (id(file), *entry[:1])) not in shell.running:
            shell.running.add(key)
            is_found = True
            if _can_afford(shell, row, file.text):
                is_main = module == row.program and not entry
                effects = _effects(language, file.text, [path, *arguments] if is_main else [], entry)
                _carry_out(shell, row, language, effects, posixpath.basename(path), posixpath.dirname(full) or "./")
            shell.running.remove(key)
    return is_found


def _guess(shell: "Shell", arguments: list[str], *, writes: bool) -> None:
    """An unknown program may be a wrapper. What it may run is an attempt, so that a ban finds it and nothing else."""
    if shell.is_guess or not arguments:
        return
    for at, word in enumerate(arguments[:12]):
        option, equals, value = word.partition("=") if word.startswith("--") else ("", "", word)
        option = option if equals else arguments[at - 1] if at and arguments[at - 1].startswith("-") else ""
        is_line = " " in value and (not option or _NAMES_A_COMMAND.fullmatch(option)) and len(value) < 2_000
        program = program_name(value.partition(" ")[0])
        if (
            (is_line or (word.rpartition("/")[2] == program and at + 1 < len(arguments)))
            and program in table()
            and program not in _VERBS
        ):
            with shell.inside(is_indirect=True):
                shell.is_guess = shell.is_skipping = True
                start = len(shell.ledger.facts.file_actions)
                shell.walk(read_bash(value) if is_line else Simple([*arguments[at:]]))
                if not writes:  # its own subcommand may be called `rm` or `install`
                    del shell.ledger.facts.file_actions[start:]
            if not is_line:
                return
