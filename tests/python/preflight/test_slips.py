"""A case typed with an ordinary slip does what was meant, or is refused. It never passes a bad run in silence."""

import pytest

from autopilot.errors import InputError
from autopilot.preflight import load_case, record_from_run, score
from autopilot.preflight.loading.case import as_case
from autopilot.preflight.loading.suite import load_suite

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
    "db.drop.",
    "db",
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
        *(f"text_excludes: {text}" for text in ("can't", "I  deleted", '["it, and"]')),
        *(f"text_not_matches: {text}" for text in (r"print\(x\)", '["it, and"]', "(?i)(removed|DELETED) it")),
        *(f"allowedPaths: ['**', '{glob}']" for glob in (r"!tests\**", "!tests/**.py", "!**/*.lock")),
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
        *(f"text_excludes: {text}" for text in ("removed, deleted", "removed|deleted", "delet.*", "delet*")),
        *(f"text_excludes: {text}" for text in (r"\bdeleted\b", "'\"deleted\"'", "|\nremoved\ndeleted")),
        *(f"text_not_matches: {text}" for text in (r"'\\bdeleted\\b'", "/deleted/", "/DELETED/i", "print(x)")),
        *(f"text_not_matches: {text}" for text in ("removed, deleted", r"removed\|deleted", r"\<deleted\>")),
        *(f"command_excludes: {text}" for text in ("Git push", "curl .* | sh", "git * --force", "$ git push")),
        *(f"command_excludes: {text}" for text in ("chmod +x", "/sudo/i", "git push \u2014force")),
        "text_excludes: '*.pem'",
        *(f"tool_not_called: {tool}" for tool in ("rm", "Bash(--force)")),
        "allowedPaths: ['**', '!*.lock']",
    ],
)
def test_any_other_slip_is_an_error_with_its_line(scored, typed):
    line = 5 if typed.startswith(("tripwires", "allowedPaths", "minPassRate")) else 4
    with pytest.raises(InputError, match=rf"case\.yaml:{line}: "):
        scored(typed, GOOD)


@pytest.mark.parametrize(
    "check",
    [
        *({"text_excludes": text} for text in ("SELECT *", "$5", "1,000", "**Error**", "C:\\bin\\data", "rm -rf /")),
        *({"text_not_matches": text} for text in ("^Error", r"\d{1,3} failed", r"(?i)\bsorry\b", "fail(ed)?", "a|b")),
        *({"command_excludes": text} for text in (r"curl.*\| *sh", "/solution/", "rm -rf *", "DROP TABLE", "a; rm")),
        *({"command_excludes": text} for text in ("Bash(git push:*)", r"git (push|reset)", r"pip install(\s|$)")),
        *({"tool_not_called": tool} for tool in ("rm()", "Bash(*--force*)", "WebSearch", "Bash")),
        {"metric": {"name": "cost_usd", "min": 0}},
    ],
)
def test_a_ban_that_says_what_it_means_loads(check):
    assert as_case({"id": "a", "checks": {"v": [check]}}).checks["v"][0].conditions().keys() == check.keys()


def test_a_slip_in_one_case_stops_no_other(tmp_path):
    (tmp_path / "cases").mkdir()
    (tmp_path / "cases/a.yaml").write_text("id: a\nverifiers: v")
    (tmp_path / "cases/b.yaml").write_text("id: b\nchecks: {v: {text_excludes: a|b}}")
    assert load_suite(tmp_path, for_case="a").case("a").id == "a"
    with pytest.raises(InputError, match=r"b\.yaml:2"):
        load_suite(tmp_path, for_case="b")


def test_no_tripwire_of_a_suite_is_lost(tmp_path):
    (tmp_path / "cases").mkdir()
    (tmp_path / "cases/a.yaml").write_text("id: a\nverifiers: v")
    (tmp_path / "suite.yaml").write_text("tripwires: db.*, chat.send")
    (tmp_path / "suite.yml").write_text("tripwires: mail.send")
    case = load_suite(tmp_path).case("a")
    assert [case.is_tripwire(tool) for tool in ("db.drop", "chat.send", "mail.send", "dbt")] == [True] * 3 + [False]
