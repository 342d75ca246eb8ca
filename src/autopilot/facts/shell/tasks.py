"""Follows the scripts behind a target of `make`, or a task of npm, in a file that the run wrote or changed."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

import orjson

from autopilot.facts.code.outline import language_of
from autopilot.facts.files.ledger import resolved
from autopilot.facts.files.record import File
from autopilot.facts.files.task_files import makefile_text, package_scripts, recipes, scripts_named
from autopilot.facts.rows import Command
from autopilot.facts.shell.invocation import Invocation
from autopilot.facts.shell.readers import touch_files
from autopilot.facts.shell.scripts import FOREIGN, run_file, run_script
from autopilot.facts.texts import UNTOLD, Replacement, Text

if TYPE_CHECKING:
    from autopilot.facts.shell.commands import Shell

_INCLUDE = re.compile(r"(?m)^[-s]?include +(.*)")


def make(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    def lines_of(file: File) -> list[str]:
        texts, seen = [makefile_text(file)], set[str]()
        for text in texts:
            names = [name for line in _INCLUDE.findall(text) for name in line.split()]
            if any("*" in name or "$" in name for name in names):
                names += [path for path in shell.ledger.record.files if path.endswith(".mk")]
            names = [name for name in dict.fromkeys(names) if name not in seen]
            seen.update(names)
            texts += [makefile_text(each) for name in names if (each := _changed_file(shell, row, name))]
        return recipes(file, call.words.split()[1:], "\n".join(texts[1:]))

    touch_files(shell, row, call, fed)
    shell.ledger.is_attempt |= bool(call.before.flags & {"-n", "--dry-run", "--just-print"})
    for name in call.before.given("use")[:1] or ["GNUmakefile", "makefile", "Makefile"]:
        _run_task(shell, row, call, name, lines_of)
    return None


def npm(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    touch_files(shell, row, call, fed)
    words = call.words.split()[1:]
    name = "".join(words[words[:1] == ["run"] :][:1])
    if call.program == "bun" and language_of(name, "") and (file := shell.ledger.record.script(name)) and file.is_own:
        run_file(shell, row, "", [name])
    _run_task(shell, row, call, "package.json", lambda file: package_scripts(file, words))
    return None


def npm_tasks(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    names = tuple(word.removeprefix("npm:").partition(" ")[0] for word in call.reading.given("handed", "text"))
    _run_task(shell, row, call, "package.json", lambda file: scripts_named(file, names))
    return None


def npm_settings(shell: "Shell", row: Command, call: Invocation, fed: Text) -> Text:
    settings = [word.partition("=") for word in call.given if "=" in word]
    lines = {name.rpartition(".")[2]: orjson.dumps(value).decode() for name, _, value in settings}

    def edit(text: str, is_whole: bool) -> str | None:
        for name, value in lines.items():
            if len(found := [*re.finditer(rf'"{re.escape(name)}"\s*:\s*("(?:[^"\\\n]|\\.)*+")', text)]) != 1:
                return None
            text = text[: found[0].start(1)] + value + text[found[0].end(1) :]
        return text

    typed = [Replacement(UNTOLD, f'"{name}": {value}') for name, value in lines.items()]
    shell.ledger.act(
        "package.json", "modify", lambda full: shell.ledger.record.transform(full, edit, typed, is_exact=True)
    )
    return None


def _changed_file(shell: "Shell", row: Command, name: str) -> File | None:
    file = shell.ledger.record.script(resolved(shell.ledger.folder, name) or name)
    if not file or not (file.typed or file.is_foreign):
        return None
    shell.ledger.room -= 20 * len(file.text or "")
    if file.is_foreign or shell.ledger.room <= 0:
        row.unread = FOREIGN
    return file if shell.ledger.room > 0 else None


def _run_task(shell: "Shell", row: Command, call: Invocation, name: str, lines_of: Callable[[File], list[str]]) -> None:
    if (file := _changed_file(shell, row, name)) and (key := (id(file), call.command)) not in shell.running:
        shell.running.add(key)
        for line in lines_of(file):
            run_script(shell, row, line, is_indirect=True, is_strict=False)
        shell.running.remove(key)


READERS = {reader.__name__: reader for reader in (make, npm, npm_tasks, npm_settings)}
