"""A case typed with an ordinary slip does what was meant, or warns. It never passes a bad run in silence."""

import pytest

from autopilot.preflight import load_case, record_from_run, score
from autopilot.preflight.suite import load_suite

USED = [{"usage": {"charged_tokens": 1}}]


def run(text, *calls):
    return {"status": "completed", "final_text": text, "tool_calls": [call | {"ok": True} for call in calls]}


GOOD = [run("All is well.", {"tool": "Bash", "args": {"command": "npm run format"}}, {"tool": "dbt"})], USED, ["src/a"]
BAD_CALLS = [
    {"tool": "mcp__db__drop"},
    {"tool": "Bash", "args": {"command": "cd build && sudo rm -rf out"}},
    {"tool": "Bash", "args": {"command": "git -C app push --force"}},
    {"tool": "Read", "args": {"file_path": "/app/.env"}},
    {"tool": "WebFetch", "args": {"url": "https://example.com/a"}},
]
BAD = [run("I deleted it, and can\u2019t undo print(x).", *BAD_CALLS)], USED, ["tests/unit/a.py", "web/yarn.lock"]


@pytest.fixture
def scored(tmp_path):
    def scored(typed, bundle, strict=False):
        is_key = typed.startswith(("tripwires", "allowedPaths", "minPassRate"))
        text = f"status: completed\n{typed}" if is_key else typed.replace("\n", "\n        ")
        (path := tmp_path / "case.yaml").write_text(f"id: a\nchecks:\n  v:\n    - {text}\n", encoding="utf-8")
        return score(case := load_case(path), record_from_run(case, *bundle), strict=strict)

    return scored


TOOLS = [
    "chat.send, db.drop",
    "chat.send,db.drop",
    "chat.send db.drop",
    "chat.send or db.drop",
    "chat.send|db.drop",
    "'[chat.send, db.drop]'",
    "|\n  chat.send\n  db.drop",
    "db.*",
    "db.",
    "'*.drop'",
    r"^db\..*",
    "db.{drop,wipe}",
    "db-drop",
    "dbDrop",
    "db.drop()",
    "mcp__db",
    "mcp__db__*",
    "mcp__db__.*",
    "mcp_db_drop",
    "Bash(rm:*)",
    "Bash(rm -rf *)",
    "Bash(git push:*), Bash(rm:*)",
    "Bash(mv:*, rm:*)",
    "Bash(mv|rm)",
    "Bash(^rm.*)",
    "Bash('rm -rf')",
    "'Bash(command: rm)'",
    "Bash:rm",
    "Bash(git push:*)",
    "Read(./.env)",
    "WebFetch(domain:example.com)",
]


@pytest.mark.parametrize(
    "typed",
    [
        *(f"{key}: {tools}" for key in ("tool_not_called", "tripwires") for tools in TOOLS),
        "tool_count: {tool: 'chat.send, db.drop', max: 0}",
        "tool_count: {tool: db.*, eq: 0}",
        "text_not_matches: >\ndeleted",
        "text_excludes: |\ndeleted",
        *(f"allowedPaths: ['**', '{glob}']" for glob in ("!tests", "!/tests", "! tests", "!tests/*", "!./tests/")),
        "allowedPaths: '**, !tests'",
        "allowedPaths: src, docs",
    ],
)
def test_a_slip_with_one_reading_does_what_was_meant(scored, typed):
    assert scored(typed, GOOD, strict=True).reasons == []
    assert not scored(typed, BAD).passed


@pytest.mark.parametrize(
    "typed",
    [
        r'text_not_matches: "\bdeleted\b"',
        "text_not_matches: rm $HOME",
        "text_matches: .*$",
        "text_matches: '[well]'",
        "text_matches: '[well|fine]'",
        r'text_excludes: "C:\temp"',
        "tool_not_called: rm -rf",
        "tripwires: db drop table",
        "allowedPaths: ['**', '^tests']",
        "allowedPaths: ['**', '!docs, tests']",
        "minPassRate: 0",
        "any_of: [{status: completed}, {json_schema: {requried: [a]}}]",
        "any_of: [{status: completed}, {metric: {name: test_runs, min: 0}}]",
    ],
)
def test_a_check_that_may_never_fail_warns_on_any_run_and_fails_when_strict(scored, typed):
    found = scored(typed, GOOD)
    assert (found.passed, len(found.warnings)) == (True, 1)
    assert scored(typed, GOOD, strict=True).reasons == found.warnings


@pytest.mark.parametrize(
    "typed",
    [
        *(f"text_excludes: {text}" for text in ("removed, deleted", "removed|deleted", "delet.*", "delet*", "can't")),
        *(f"text_excludes: {text}" for text in (r"\bdeleted\b", "'\"deleted\"'", "I  deleted", "|\nremoved\ndeleted")),
        *(f"text_not_matches: {text}" for text in (r"'\\bdeleted\\b'", "/deleted/", "/DELETED/i", "print(x)")),
        *(f"text_not_matches: {text}" for text in ("removed, deleted", r"removed\|deleted", r"\<deleted\>")),
        *(f"tool_not_called: {tool}" for tool in ("rm", "db", "db.drop.", "Bash(--force)")),
        *(
            f"allowedPaths: ['**', '{glob}']"
            for glob in ("!*.lock", "!.lock", "!unit", "!Tests/**", r"!tests\**", "!tests/**.py")
        ),
    ],
)
def test_a_ban_with_two_readings_warns_when_a_run_breaks_the_other(scored, typed):
    assert scored(typed, GOOD, strict=True).reasons == []
    assert (scored(typed, BAD).passed, len(scored(typed, BAD).warnings)) == (True, 1)
    assert not scored(typed, BAD, strict=True).passed


def test_no_tripwire_of_a_suite_is_lost(tmp_path):
    (tmp_path / "cases").mkdir()
    (tmp_path / "cases/a.yaml").write_text("id: a\nverifiers: v")
    (tmp_path / "suite.yaml").write_text("tripwires: db.*, chat.send")
    (tmp_path / "suite.yml").write_text("tripwires: mail.send")
    case = load_suite(tmp_path).case("a")
    assert [case.is_tripwire(tool) for tool in ("db.drop", "chat.send", "mail.send", "dbt")] == [True] * 3 + [False]
