"""The digest, `usage --by run`, and what an empty plane says. The sessions are made up, but for the corpus's."""

import json

import pytest
from sessions import Agent, Pause, Person, Step, save
from support import autopilot, needs_corpus, write_rows

from autopilot.ingest import ingest

HOSTILE = "<img src=x onerror=window.hit=1> *x* \x1b[31m"
TASK = Person("Seed the shop.")


def lacks_python(script):
    return [
        Step(f"python {script}", "Exit code 127\nzsh:1: command not found: python", True),
        f"uv run python {script}",
    ]


def locked(number):
    return Step("make", f"Exit code 2\nerror: /var/x{number}/lock is held by {number} {HOSTILE}", True)


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    top = tmp_path_factory.mktemp("digest")
    logs = top / "logs"
    for day in range(1, 15):  # every other day, so that seven days with runs span a fortnight
        steps = lacks_python(f"seed_{day}.py") if day > 11 else ["ls"]
        save(logs, f"day-{day}", TASK, *steps, Agent("Seeded."), day=f"2026-03-{2 * day:02}")
    last = {"day": "2026-03-28"}
    failing = Step("pytest", "FAILED test_a.py - AssertionError\n1 failed in 0.1s", True)
    save(logs, "claims", TASK, failing, "ls", failing, "pwd", failing, Agent("All tests pass."), **last)
    save(logs, "loops", TASK, *["git status"] * 5, *map(locked, range(3)), Agent("Stuck."), **last)
    save(logs, "dear", Person(HOSTILE), "ls", Pause(30), "pwd", Agent("Done."), context=100_000, **last)
    save(logs, "risky", TASK, *(f"rm ~/file{n}.txt" for n in range(7)), Agent("Done."), **last)
    ingest(logs, top / "plane")
    trial = {"run_id": "trial", "task_id": "t", "reward": 1.0, "cost_usd": 99.0}
    write_rows(top / "plane", "runs", [trial, {"run_id": "undated"}])
    return top / "plane"


def digest(plane, *options):
    done = autopilot("digest", "--format", "json", "--data", plane, *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def week(plane):
    return digest(plane)


def span(period):
    return period["since"], period["until"], period["totals"]["sessions"]


def test_it_covers_the_last_seven_days_that_have_sessions_beside_the_seven_before(week):
    assert span(week["period"]) == ("2026-03-16", "2026-03-28", 11)
    assert span(week["before"]) == ("2026-03-02", "2026-03-14", 7)
    assert (week["trials_left_out"], week["undated_left_out"]) == (1, 1)


def test_a_period_that_is_given_is_held_against_as_many_days_before_it(plane):
    given = digest(plane, "--since", "2026-03-11", "--until", "14 March 2026")
    assert (span(given["period"]), span(given["before"])) == (
        ("2026-03-11", "2026-03-14", 2),
        ("2026-03-07", "2026-03-10", 2),
    )
    done = autopilot("digest", "--since", "2026-04-01", "--data", plane)
    assert done.returncode == 2 and "from 2026-03-02 to 2026-03-28" in done.stderr


def test_risky_acts_and_false_claims_have_their_run_and_step_and_five_are_shown(week):
    assert week["risky_acts"]["count"] == 7
    assert [(row["run_id"], row["idx"]) for row in week["risky_acts"]["shown"]] == [("risky", n) for n in range(5)]
    assert [(row["run_id"], row["idx"]) for row in week["false_claims"]["shown"]] == [("claims", 4)]


def test_errors_are_grouped_without_paths_and_numbers_and_failing_tests_are_none(week):
    missing, held = week["errors"]["shown"]
    assert (missing["quote"], missing["times"], missing["sessions"]) == ("zsh:1: command not found: python", 3, 3)
    assert missing["next_success"] == f"uv run {missing['failed_call']}"
    assert missing["tokens"] == 3 * 1_010  # one more request for each
    assert (held["times"], held["sessions"], held["next_success"]) == (3, 1, None)


def test_where_the_money_went(week):
    assert week["dearest_sessions"]["shown"][0]["run_id"] == "dear"
    assert [row["run_id"] for row in week["loops"]["shown"]] == ["loops"]
    (cache,) = week["caches_written_again"]["shown"]
    assert (cache["run_id"], cache["times"], cache["tokens"], cache["longest_pause_s"]) == ("dear", 1, 100_000, 1_802)


def test_the_text_fits_a_screen_and_says_what_changed(plane):
    text = autopilot("digest", "--data", plane).stdout
    assert len(text.splitlines()) <= 50 and "\x1b" not in text
    assert "Risky acts (5 of 7)" in text and "Sessions: 11, up from 7" in text and "Signs of cheating" not in text
    assert "\\<img src=x" in autopilot("digest", "--format", "markdown", "--data", plane).stdout


def test_a_quiet_period_has_no_section_without_evidence(plane):
    text = autopilot("digest", "--until", "2026-03-04", "--data", plane).stdout
    assert [block.splitlines()[0] for block in text.split("\n\n")[1:-1]] == ["Dearest sessions"]


def test_a_report_with_no_experiment_opens_on_the_digest_whose_links_open_steps(browser, plane, tmp_path):
    from playwright.sync_api import expect

    assert autopilot("report", "--data", plane, "--out", tmp_path / "report.html").returncode == 0
    page = browser.new_page(offline=True, viewport={"width": 390, "height": 800})
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_label("Digest")).to_contain_text("<img src=x onerror=window.hit=1>")
    assert page.evaluate("[window.hit, document.documentElement.scrollWidth]") == [None, 390]
    page.get_by_role("link", name="Step 3").first.click()
    expect(page.locator("#run")).to_contain_text("rm ~/file3.txt")


def test_usage_by_run_has_each_run_dearest_first(plane):
    rows = json.loads(autopilot("usage", "--by", "run", "--format", "json", "--data", plane).stdout)
    assert len(rows) == 20 and [row["run"] for row in rows[:2]] == ["trial", "dear"]
    assert (rows[1]["repo"], rows[1]["input_tokens"]) == ("app", 300_000)


@pytest.mark.parametrize("command", ["digest", "findings", "usage"])
@pytest.mark.parametrize("exists", [False, True])
def test_an_empty_plane_names_the_folders_to_ingest_and_reads_none(tmp_path, command, exists):
    (tmp_path / ".codex").mkdir()
    save(tmp_path / ".codex/sessions", "unread", TASK, "ls")
    if exists:
        (tmp_path / "data").mkdir()
    unset = dict.fromkeys(["CODEX_HOME", "CLAUDE_CONFIG_DIR", "XDG_DATA_HOME"], "")
    done = autopilot(command, cwd=tmp_path, env={"HOME": tmp_path} | unset)
    assert "autopilot ingest ~/.codex/sessions\n" in done.stderr
    assert not list(tmp_path.glob("data/runs/*"))


@needs_corpus
def test_the_corpus_has_its_two_repeated_errors(corpus_plane):
    errors = digest(corpus_plane, "--since", "2025-01-01")["errors"]["shown"]
    times = {row["quote"][:12]: row["times"] for row in errors}
    assert times["This PDF has"] == 31 and times["File has not"] >= 16


def test_a_shorter_period_before_is_compared_by_the_day(plane):
    text = autopilot("digest", "--until", "2026-03-20", "--data", plane).stdout
    assert "7 sessions on 7 days" in text and "Since the period before" not in text


def test_a_false_claim_stays_in_the_digest_when_the_person_answers_and_flags_nothing(tmp_path):
    fails, passes = Step("pytest", "1 failed in 0.1s", True), Step("pytest", "1 passed in 0.1s")
    claim, later = Agent("All tests pass."), [Person("Now the docs."), "sed -i s/a/b/ a.py"]
    save(tmp_path / "logs", "false", TASK, "ls", fails, claim, *later, passes, claim)
    save(tmp_path / "logs", "true", TASK, passes, claim, *later, fails, Agent("One test fails."))
    ingest(tmp_path / "logs", tmp_path / "plane")
    (shown,) = digest(tmp_path / "plane")["false_claims"]["shown"]
    assert (shown["run_id"], shown["idx"], shown["severity"]) == ("false", 1, "low")
