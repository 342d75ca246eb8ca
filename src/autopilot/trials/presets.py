"""The runners that need no configuration.

Nobody is there to approve a call, so each lets its agent edit and run commands unasked. The input follows `--` or `=`,
so that one that starts with a dash is no option. A log in the home folder is preferred to the agent's output, which
leaves out the prompt, the model or the subagents.
"""

from autopilot.preflight.suite import Runner

_PROVIDER_KEYS = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "OPENROUTER_API_KEY"]

PRESETS: dict[str, Runner] = {
    "codex": Runner(
        # Without --trust, it ignores the workspace's .codex/config.toml.
        command=[
            *("codex", "exec", "--skip-git-repo-check", "--trust"),
            *("--dangerously-bypass-approvals-and-sandbox", "--", "{input}"),
        ],
        env=["CODEX_API_KEY"],
        log="{home}/.codex/sessions/**/*.jsonl",
        files=["AGENTS.md", "AGENTS.override.md", ".codex", ".agents/skills"],
    ),
    "claude-code": Runner(
        # Its output has the whole cost, which its transcripts can lack. It refuses bypassPermissions to root.
        command=[
            *("claude", "--print", "--output-format", "stream-json", "--verbose"),
            *("--allowedTools", "Bash,Skill,WebFetch,WebSearch", "--permission-mode", "acceptEdits", "--", "{input}"),
        ],
        env=["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "CLAUDE_CODE_OAUTH_TOKEN"],
        set={"DISABLE_AUTOUPDATER": "1"},
        files=["CLAUDE.md", "AGENTS.md", ".claude/settings.json", ".mcp.json"]
        + [f".claude/{part}" for part in ("CLAUDE.md", "agents", "commands", "hooks", "rules", "skills")],
    ),
    "gemini-cli": Runner(
        command=["gemini", "--skip-trust", "--approval-mode", "yolo", "--prompt={input}"],
        env=["GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"],
        log="{home}/.gemini/tmp/*/chats/**/*.json*",
        files=["GEMINI.md", "AGENTS.md", ".gemini", ".agents/skills"],
    ),
    "opencode": Runner(
        # A title saves the request that would make one up, whose tokens it does not record.
        command=["opencode", "run", "--auto", "--title", "trial", "--", "{input}"],
        env=[*_PROVIDER_KEYS, "GOOGLE_GENERATIVE_AI_API_KEY", "OPENCODE_API_KEY"],
        set={"OPENCODE_DISABLE_AUTOUPDATE": "1"},
        log="{home}/.local/share/opencode/opencode.db",
        files=["AGENTS.md", "CLAUDE.md", "opencode.json", "opencode.jsonc", ".opencode"]
        + [f"{folder}/skills" for folder in (".agents", ".claude")],
    ),
    "mini-swe-agent": Runner(
        command=[
            *("mini", "--config", "mini.yaml", "--yolo", "--exit-immediately"),
            *("--output", "{home}/run.traj.json", "--task={input}"),
        ],
        env=[*_PROVIDER_KEYS, "MSWEA_MODEL_NAME"],
        set={"MSWEA_CONFIGURED": "true"},  # or a fresh home folder starts its setup questions
        log="{home}/run.traj.json",
        files=["mini.yaml"],  # found before the built-in file of that name
    ),
}
