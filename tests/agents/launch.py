"""`launch.py NAME ARGUMENT...` starts a real agent, after writing settings into its fresh home folder.

They name the stand-in, and switch off telemetry, update checks and model lists. The arguments stay the preset's.
"""

import json
import os
import socket
import sys
from pathlib import Path

from stand_in import URL

INSTALLED = Path(__file__).parents[2] / ".venv/agents/node_modules"
# OpenCode's install script, which would link its program, also runs it. So the script is left out.
PROGRAMS = {"codex": ".bin/codex", "gemini": ".bin/gemini", "opencode": "opencode-linux-*/bin/opencode"}

CODEX = f"""
model = "stand-in"
model_provider = "stand-in"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features.plugins = false
features.apps = false

[model_providers.stand-in]
name = "stand-in"
base_url = "{URL}/v1"
env_key = "CODEX_API_KEY"
"""
GEMINI = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "model": {"name": "gemini-2.5-pro"},
}
OPENCODE = {
    "autoupdate": False,
    "share": "disabled",
    "model": "openai/stand-in",
    "enabled_providers": ["openai"],
    "provider": {"openai": {"options": {"baseURL": f"{URL}/v1"}, "models": {"stand-in": {}}}},
}
SETTINGS = {
    "codex": (".codex/config.toml", CODEX, {}),
    "gemini": (".gemini/settings.json", json.dumps(GEMINI), {"GOOGLE_GEMINI_BASE_URL": URL}),
    "opencode": (
        ".config/opencode/opencode.json",
        json.dumps(OPENCODE),
        {
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "npm_config_offline": "true",
        },
    ),
}


def main(name, *arguments):
    if [interface for _, interface in socket.if_nameindex()] != ["lo"]:
        sys.exit("An agent under test needs a network that has only loopback.")
    path, settings, variables = SETTINGS[name]
    (Path.home() / path).parent.mkdir(parents=True, exist_ok=True)
    with (Path.home() / path).open("x") as file:  # never over someone's own
        file.write(settings)
    program = min(INSTALLED.glob(PROGRAMS[name]))
    os.execve(program, [program, *arguments], os.environ | variables)


if __name__ == "__main__":
    main(*sys.argv[1:])
