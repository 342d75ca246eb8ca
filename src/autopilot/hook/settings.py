"""Adds the hook to an agent's settings in a project, and takes it out again."""

import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any, NamedTuple

from autopilot.errors import InputError


class Agent(NamedTuple):
    settings: str
    event: str
    timeout: int  # two minutes, in its own unit. The first check after an upgrade compiles the models
    trust: str


AGENTS = {
    "claude-code": Agent(".claude/settings.json", "Stop", 120, "Claude Code runs it once you trust the folder."),
    "codex": Agent(
        ".codex/hooks.json", "Stop", 120, "Codex skips it until you trust the folder, and the hook in /hooks."
    ),
    "gemini-cli": Agent(
        ".gemini/settings.json", "AfterAgent", 120_000, "Gemini CLI runs it once you trust the folder."
    ),
}
_OURS = re.compile(r"""(?:\A|[\s/])autopilot['"]? hook(?:\s|\Z)""")
_ONLY_OURS = re.compile(
    r"""(?:PATH=(?:[^\s']|'[^']*')+ )?[^\s;&|]*autopilot['"]? hook[^;&|\n]*(?:\|\| echo '[^']*')?"""
)
_NOT_FOUND = json.dumps({"systemMessage": "Autopilot could not check this turn: is `autopilot` on the PATH?"})


def install(agent: Agent, project: Path) -> bool:
    """Whether the settings changed. A hook that is there already stays as it is, with any options that it was given."""
    path = project / agent.settings
    text, settings = _read(path, agent)
    groups = settings.setdefault("hooks", {}).setdefault(agent.event, [])
    if any(_is_ours(handler) for group in groups for handler in group.get("hooks", [])):
        return False
    groups.append({"hooks": [{"type": "command", "command": _command(), "timeout": agent.timeout}]})
    _write(path, settings, text)
    return True


def uninstall(agent: Agent, project: Path) -> bool:
    """What held nothing but the hook goes with it."""
    path = project / agent.settings
    text, settings = _read(path, agent)
    groups = settings.get("hooks", {}).get(agent.event, [])
    holders = [group for group in groups if any(map(_is_ours, group.get("hooks", [])))]
    if not holders:
        return False
    commands = [handler["command"] for group in holders for handler in group["hooks"] if _is_ours(handler)]
    if shared := next((command for command in commands if not _ONLY_OURS.fullmatch(command)), None):
        raise InputError(f"{path}: `{shared}` does more than run the hook, so it was left as it is. Edit it yourself.")
    for group in holders:
        group["hooks"] = [handler for handler in group["hooks"] if not _is_ours(handler)]
    groups[:] = [group for group in groups if group.get("hooks") or not any(group is each for each in holders)]
    if not groups:
        del settings["hooks"][agent.event]
    if not settings["hooks"]:
        del settings["hooks"]
    if settings or path.is_symlink():
        _write(path, settings, text)
    else:
        path.unlink()
        if not any(path.parent.iterdir()) and not path.parent.is_symlink():
            path.parent.rmdir()
    return True


def _command() -> str:
    """A teammate may have Autopilot elsewhere, or not at all, and Gemini CLI takes a missing program for a block."""
    own = shlex.quote(str(Path(sys.argv[0]).absolute().parent))
    return f'PATH="$PATH":{own} autopilot hook || echo {shlex.quote(_NOT_FOUND)}'


def _is_ours(handler: Any) -> bool:
    return isinstance(handler, dict) and bool(_OURS.search(str(handler.get("command"))))


def _read(path: Path, agent: Agent) -> tuple[str, dict[str, Any]]:
    try:
        text = path.read_bytes().decode() if path.exists() else ""
        settings = json.loads(text.removeprefix("\ufeff").strip() or "{}", object_pairs_hook=_without_repeats)
    except ValueError as error:
        raise InputError(f"{path} is not plain JSON in UTF-8, and was left as it is: {error}.") from None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    groups = hooks.get(agent.event, []) if isinstance(hooks, dict) else None
    if not isinstance(groups, list) or not all(
        isinstance(group, dict) and isinstance(group.get("hooks", []), list) for group in groups
    ):
        raise InputError(f"{path}: hooks.{agent.event} is not a list of groups of hooks, so it was left as it is.")
    return text, settings


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a key stands twice in one object")
    return found


def _write(path: Path, settings: dict[str, Any], before: str) -> None:
    """In the file's own indentation and line endings."""
    indent = re.search(r"\n([ \t]+)", before)
    text = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = path.with_name(f".{path.name}.{os.getpid()}")
    staged.write_text(
        "\ufeff" * before.startswith("\ufeff") + text, "utf-8", newline="\r\n" if "\r\n" in before else "\n"
    )
    if path.exists():
        shutil.copymode(path, staged)
    staged.replace(path)
