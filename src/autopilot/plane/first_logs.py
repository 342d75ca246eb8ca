"""Tells someone whose plane is empty what to load. It only asks whether a folder is there, and opens none."""

import os
import shlex
from pathlib import Path

# Each agent's own folder, the variable that moves it, and where its logs are in it.
_USUAL = {
    "Claude Code": ("~/.claude", "CLAUDE_CONFIG_DIR", "projects"),
    "Codex": ("~/.codex", "CODEX_HOME", "sessions"),
    "Gemini CLI": ("~/.gemini", "", "tmp"),
    "OpenCode": ("~/.local/share", "XDG_DATA_HOME", "opencode/opencode.db"),
    "Copilot CLI": ("~/.copilot", "COPILOT_HOME", "session-state"),
    "Cursor": ("~/.cursor", "", "projects"),
    "Qwen Code": ("~/.qwen", "", "projects"),
    "pi": ("~/.pi/agent", "PI_CODING_AGENT_DIR", "sessions"),
}


def what_to_ingest(plane: Path) -> str:
    places = {agent: f"{os.environ.get(moved) or home}/{logs}" for agent, (home, moved, logs) in _USUAL.items()}
    found = {agent: place for agent, place in places.items() if os.path.exists(Path(place).expanduser())}  # noqa: PTH110
    into = "" if plane == Path("data").resolve() else f" --data {shlex.quote(str(plane))}"
    if not found:
        usual = ", ".join(list(places.values())[:3])
        return f"Load logs with `autopilot ingest PATH{into}`, or try `autopilot demo`. Agents keep theirs in {usual}."
    named = " ".join(
        place if place.startswith("~/") and " " not in place else shlex.quote(place) for place in found.values()
    )
    return f"This machine has logs of {', '.join(found)}. To load them, run: autopilot ingest {named}{into}"
