"""Finds an agent's files: those that its runner lists and it would read, and those that they import."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from autopilot.errors import InputError
from autopilot.preflight.loading.suite import Runner
from autopilot.trials.presets import Preset
from autopilot.trials.workspace import AgentFiles, matching

_PROSE = (".md", ".mdx", ".mdc", ".markdown", ".txt", ".rst", "")
_SETTINGS = (".json", ".jsonc", ".toml")
_MAX_BYTES = 1 << 20
_CODE_IN_PROSE = re.compile(r"(?ms)^ *```.*?^ *```|`[^`\n]*`")
# The keys with which Codex, OpenCode and Gemini CLI name further instructions.
_INSTRUCTIONS = re.compile(
    r"""(?:instructions|instructions_file|[fF]ileName)"?\s*[:=]\s*(\[[^\]]*\]|"[^"]*"|'[^']*')"""
)


def agent_files(top: Path, runner: Runner, secrets: Collection[Path]) -> AgentFiles:
    shadowed = runner.shadowed if isinstance(runner, Preset) else {}
    patterns = [each for each in runner.files if not matching(top, shadowed.get(each, ()))]
    listed = matching(top, patterns)
    names, pending = set(listed), list(listed)
    while pending:
        imports = set(_imports(top, pending.pop())) - names
        names |= imports
        pending += imports
    for name in sorted(names):
        if any(folder in secrets for folder in (top / name).resolve().parents):
            raise InputError(f"{name} is among the cases or the hidden files, so it cannot be one of the agent's files")
    code = {name for name in names - {*listed} if Path(name).suffix.lower() not in _PROSE or not Path(name).suffix}
    return AgentFiles(top, runner.files, sorted(names), code)


def _imports(top: Path, name: str) -> Iterator[str]:
    """An import from outside the repository is the user's own, like the settings that a fresh home leaves out."""
    path, suffix = top / name, Path(name).suffix.lower()
    if suffix not in (*_PROSE, *_SETTINGS) or path.stat().st_size > _MAX_BYTES:
        return
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if suffix in _PROSE:
        words = re.findall(r"(?<![\w@])@((?:\\ |[^\s`])+)", _CODE_IN_PROSE.sub(" ", text))
        wanted = [
            each.replace("\\ ", " ") for word in words for each in (word, word.partition("#")[0].rstrip(".,;:!?)*_"))
        ]
        found = [path.parent / each for each in wanted]
    else:
        values = [
            value for named in _INSTRUCTIONS.findall(text) for value in re.findall(r"""["']([^"']+)["']""", named)
        ]
        values += re.findall(r"\{file:([^}]+)\}", text)
        globs = [value for value in values if re.fullmatch(r"[^\s/][^\n\0]{,200}", value) and "://" not in value]
        found = [folder / each for folder in (top, path.parent) for each in matching(folder, globs)]
    for each in found:
        inside = os.path.relpath(each, top) if "\0" not in str(each) else ".."
        if os.path.isfile(each) and top in each.resolve().parents and Path(inside).parts[0] not in ("..", ".git"):  # noqa: PTH113
            yield inside
