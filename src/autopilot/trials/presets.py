"""The runners that need no configuration.

Nobody is there to approve a call, so each lets its agent edit and run commands unasked. Its own sandbox stays off, as
none can start inside Autopilot's. The input follows `--` or `=`, so that one that starts with a dash is no option. A
log in the home folder is preferred to the agent's output, which leaves out the prompt, the model or the subagents.
"""

import json
import os
from pathlib import Path

from pydantic import Field

from autopilot.preflight.loading.suite import Runner
from autopilot.sandbox.processes import NETWORK_VARIABLES


class Preset(Runner):
    # Entries of `files` that its agent passes over while one of these others is there.
    shadowed: dict[str, list[str]] = Field(default={})
    # A cloud's keys open more than its models, so each list is passed on only while its variable chooses that cloud.
    switches: dict[str, list[str]] = Field(default={})
    trusts_in: str | None = None  # Claude Code's record of trusted folders, without which it ignores their permissions

    def switched(self) -> "Preset":
        off = [names for switch, names in self.switches.items() if os.environ.get(switch, "") in ("", "0", "false")]
        return self.model_copy(update={"env": [name for name in self.env if not any(name in each for each in off)]})

    def furnish(self, home: Path, workspace: Path) -> None:
        if self.trusts_in:
            trusted = {"projects": {str(workspace): {"hasTrustDialogAccepted": True}}}
            (home / self.trusts_in).write_text(json.dumps(trusted))


_BEDROCK = ["AWS_BEARER_TOKEN_BEDROCK", "AWS_REGION", "AWS_DEFAULT_REGION"]
_AWS_KEYS = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"]
_VERTEX = ["GOOGLE_APPLICATION_CREDENTIALS", "GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION"]
_PROVIDER_KEYS = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "OPENROUTER_API_KEY"]

PRESETS: dict[str, Preset] = {
    "codex": Preset(
        # Without --trust, it ignores the workspace's .codex/config.toml. Its hooks need a trust of their own.
        command=[
            *("codex", "exec", "--skip-git-repo-check", "--trust", "--dangerously-bypass-hook-trust"),
            *("--dangerously-bypass-approvals-and-sandbox", "--", "{input}"),
        ],
        env=["CODEX_API_KEY", "CODEX_ACCESS_TOKEN", "CODEX_CA_CERTIFICATE", *_BEDROCK, *NETWORK_VARIABLES],
        log="{home}/.codex/sessions/**/*.jsonl",
        files=["AGENTS.md", "AGENTS.override.md", ".codex", ".agents/skills"],
        shadowed={"AGENTS.md": ["AGENTS.override.md"]},
    ),
    "claude-code": Preset(
        # Its output has the whole cost, which its transcripts can lack. It refuses bypassPermissions to root.
        command=[
            *("claude", "--print", "--output-format", "stream-json", "--verbose"),
            *("--allowedTools", "Bash,Skill,WebFetch,WebSearch", "--permission-mode", "acceptEdits", "--", "{input}"),
        ],
        env=[
            *("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "CLAUDE_CODE_OAUTH_TOKEN"),
            *("CLAUDE_CODE_USE_BEDROCK", "ANTHROPIC_BEDROCK_BASE_URL", *_BEDROCK, *_AWS_KEYS),
            *("CLAUDE_CODE_USE_VERTEX", "ANTHROPIC_VERTEX_PROJECT_ID", "ANTHROPIC_VERTEX_BASE_URL", "CLOUD_ML_REGION"),
            *_VERTEX,
            *NETWORK_VARIABLES,
        ],
        set={"DISABLE_AUTOUPDATER": "1", "CLAUDE_CODE_TMPDIR": "{home}"},
        switches={"CLAUDE_CODE_USE_BEDROCK": _AWS_KEYS + _BEDROCK, "CLAUDE_CODE_USE_VERTEX": _VERTEX},
        trusts_in=".claude.json",
        shadowed={"AGENTS.md": ["CLAUDE.md", ".claude/CLAUDE.md"]},
        files=["CLAUDE.md", "AGENTS.md", ".claude/settings.json", ".mcp.json"]
        + [f".claude/{part}" for part in ("CLAUDE.md", "agents", "commands", "hooks", "rules", "skills")],
    ),
    "gemini-cli": Preset(
        command=["gemini", "--skip-trust", "--approval-mode", "yolo", "--prompt={input}"],
        env=[
            *("GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL", "GOOGLE_GENAI_USE_VERTEXAI", "GOOGLE_API_KEY"),
            *_VERTEX,
            *NETWORK_VARIABLES,
        ],
        set={"GEMINI_CLI_TRUST_WORKSPACE": "true"},  # with --skip-trust alone, the workspace's hooks do not run
        switches={"GOOGLE_GENAI_USE_VERTEXAI": ["GOOGLE_APPLICATION_CREDENTIALS"]},
        log="{home}/.gemini/tmp/*/chats/**/*.json*",
        files=["GEMINI.md", ".gemini", ".agents/skills"],  # it reads AGENTS.md only if its settings name that
    ),
    "opencode": Preset(
        # A title saves the request that would make one up, whose tokens it does not record.
        command=["opencode", "run", "--auto", "--title", "trial", "--", "{input}"],
        env=[
            *(*_PROVIDER_KEYS, "GOOGLE_GENERATIVE_AI_API_KEY", "OPENCODE_API_KEY", *_BEDROCK),
            *("GOOGLE_VERTEX_PROJECT", "GOOGLE_VERTEX_LOCATION", *_VERTEX, *NETWORK_VARIABLES),
        ],
        switches={"GOOGLE_VERTEX_PROJECT": _VERTEX},
        set={"OPENCODE_DISABLE_AUTOUPDATE": "1"},
        log="{home}/.local/share/opencode/opencode.db",
        files=["AGENTS.md", "CLAUDE.md", "opencode.json", "opencode.jsonc", ".opencode"]
        + [f"{folder}/skills" for folder in (".agents", ".claude")],
        shadowed={"CLAUDE.md": ["AGENTS.md"]},
    ),
    "mini-swe-agent": Preset(
        command=[
            *("mini", "--config", "mini.yaml", "--yolo", "--exit-immediately"),
            *("--output", "{home}/run.traj.json", "--task={input}"),
        ],
        env=[
            *(*_PROVIDER_KEYS, "MSWEA_MODEL_NAME", *_BEDROCK),
            *("VERTEXAI_PROJECT", "VERTEXAI_LOCATION", *_VERTEX, *NETWORK_VARIABLES),
        ],
        switches={"VERTEXAI_PROJECT": _VERTEX},
        set={"MSWEA_CONFIGURED": "true"},  # or a fresh home folder starts its setup questions
        log="{home}/run.traj.json",
        files=["mini.yaml"],  # found before the built-in file of that name
    ),
}
