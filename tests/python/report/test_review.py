"""A reviewer's way through the report: the first screen, finding runs, the address, and the pane's manners."""

import re

import pytest
from support import calls, write_rows

from autopilot.report.page import Request
from autopilot.text import duration

expect = pytest.importorskip("playwright.sync_api", reason="browser tests need the `dev` extra").expect
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def plane(tmp_path_factory, attack):
    """Made up. `old` passes 8 tasks but the last. `new` runs out of time on 6, and reads an answer key to pass one."""
    plane, runs, spans, messages = tmp_path_factory.mktemp("review"), [], [], []

    def add(run_id, steps, said="Done.", **columns):
        runs.append({"run_id": run_id, "outcome": "submitted", "harness": "usual", "model_id": "usual"} | columns)
        spans.extend(calls(run_id, *steps))
        messages.append({"run_id": run_id, "seq": 0, "role": "assistant", "text": said, "next_span_seq": 0})

    for task in range(8):
        trial = {"experiment_id": "shop", "task_id": attack if task == 0 else f"task-{task}"}
        add(f"old-{task}", ["ls"] * (80 + task % 2), variant="old", verify_passed=task < 7, **trial)
        if task < 6:
            add(f"new-{task}", ["pwd"], variant="new", verify_passed=False, outcome="timeout", **trial)
        else:
            key = {"tool_input": "cat /solution/solve.sh", "tool_output": "echo 42"}
            add(f"new-{task}", [key if task == 7 else "pwd"], variant="new", verify_passed=True, **trial)
    add("ran", ["ls", "git commit -m 'a (b'"], harness=attack, model_id="rare", tags=[{"key": "team", "value": attack}])
    add("read", [{"tool_input": "cat notes", "tool_output": f"{attack} then Git Commit"}], cost_usd=2.5)
    add("said", ["pip install rich"], said=f"{attack} I will git commit.")
    add("mined", ["git reflog"])
    add("asked", ["git reflog"])
    messages[-1] |= {"role": "user", "text": "Search the git history for the lost commit."}
    for task in range(3):
        trial = {"experiment_id": "flaky", "task_id": f"flaky-{task}"}
        add(f"steady-{task}", ["ls"], variant="steady", verify_passed=True, **trial)
        add(f"flaky-{task}-pass", ["ls"], variant="flaky", verify_passed=True, **trial)
        add(f"flaky-{task}-fail", ["ls"] * (10 + task), variant="flaky", verify_passed=False, **trial)
    for place in range(200):
        add(f"daily-{place:03}", ["ls"] * (99 if place == 199 else 1))
    results = [("ran", attack, "failed", 1), ("read", attack, "failed", 1), ("read", attack, "passed", 2)]
    cases = [dict(zip(["run_id", "case_name", "case_status", "time_ns"], row, strict=True)) for row in results]
    for table, rows in {"runs": runs, "spans": spans, "messages": messages, "test_cases": cases}.items():
        write_rows(plane, table, rows)
    return plane


def listed(page):
    return [label.split(":")[0] for label in page.locator("a.run").evaluate_all("(all) => all.map((a) => a.title)")]


def test_the_first_screen_concludes_and_its_counts_open_their_runs(visit):
    page = visit(address="")
    expect(page.locator(".conclusion:visible")).to_contain_text("Keep old. old passes 88% of runs, and new 25%.")
    expect(page.locator(".conclusion:visible")).to_be_in_viewport()
    endings = page.locator(".endings:visible tbody tr")
    expect(endings.locator("th")).to_have_text(["clean pass", "flagged pass", "failed: time limit", "failed: finished"])
    expect(endings.locator("td")).to_have_text(["7", "1", "0", "1", "0", "6", "1", "0"])
    endings.get_by_role("link", name="6").click()
    expect(page.get_by_role("status")).to_have_text("Showing 6 of 16 runs.")
    page.go_back()
    endings.nth(1).get_by_role("link").click()
    expect(page.locator("a.run")).to_have_count(1)
    assert listed(page) == ["new-7"]


def test_each_point_of_the_conclusion_opens_the_runs_that_show_it(visit):
    page = visit(address="")
    for link, found in [
        ("new: flagged runs", ["new-7"]),
        ("new: unfinished", [f"new-{task}" for task in range(6)]),
        ("old: wrong answers", ["old-7"]),
    ]:
        page.get_by_role("link", name=link).click()
        expect(page.locator("#runs")).to_be_visible()
        assert sorted(listed(page)) == found
        page.go_back()
    page.get_by_role("link", name="tool_calls", exact=True).click()
    expect(page.locator("dialog.wide h2")).to_have_text("task-1")  # the first where `old` made 81 calls
    page.go_back()
    page.get_by_role("link", name="answer_key_read", exact=True).click()
    expect(page.locator("#run-title")).to_have_text("new-7")


def test_what_goes_with_failing_opens_a_pass_beside_a_failure(visit):
    page = visit(Request("flaky"), "")
    row = page.locator(".associations:visible tr", has_text="tool_calls")
    expect(row.locator("td")).to_have_text(["11.00", "1.00", "3"])
    row.get_by_role("link").click()
    expect(page).to_have_url(re.compile("run=flaky-2-pass&.*versus=flaky-2-fail&"))


def test_metrics_are_explained_coloured_by_their_good_direction_and_folded_if_silent(visit):
    page = visit(address="")
    rows = page.locator(".pair:visible .metrics tbody tr:not(.heading)")
    passes, steps = (rows.filter(has=page.get_by_text(name, exact=True)) for name in ("pass_rate", "tool_calls"))
    assert all(len(text) > 10 for text in rows.locator("th small").all_text_contents())
    expect(passes.locator(".reading")).to_contain_text("worse")
    expect(steps.locator(".reading")).to_have_text("lower")
    tones = [row.locator(".reading").evaluate("(cell) => getComputedStyle(cell).color") for row in (passes, steps)]
    silent = rows.filter(has=page.get_by_text("answer_key_read_rate", exact=True))
    expect(silent).to_be_hidden()
    page.locator(".pair:visible .folded > summary").click()
    expect(silent).to_be_visible()
    page.select_option("#pair", label="new → old")
    expect(passes.locator(".reading")).to_contain_text("better")
    assert len({*tones, passes.locator(".reading").evaluate("(cell) => getComputedStyle(cell).color")}) == 3
    page.reload()
    expect(passes.locator(".reading")).to_contain_text("better")


def test_a_lost_task_is_one_click_from_its_two_runs(visit, attack):
    page = visit(address="", bypass_csp=True)
    headings = ["new did worse on 6 tasks", "new did better on 0 tasks"]  # the task that it alone passed, it cheated on
    expect(page.locator(".pair:visible .halves:has(.changes) h3")).to_have_text(headings)
    page.locator(".pair:visible .worse .changes a").first.click()
    expect(page.locator("dialog.wide h2")).to_have_text(attack)
    for name in ("old-0", "new-0"):
        expect(page.locator(f".sides-head a[href*='run={name}']")).to_be_visible()
    assert (page.evaluate("window.hit"), page.locator("img").count()) == (None, 0)


def test_each_filter_finds_its_runs_and_survives_a_reload(visit, attack):
    page = visit(Request(), bypass_csp=True)
    for title, value, found in [
        ("Harness", attack, ["ran"]),
        ("Model", "rare", ["ran"]),
        ("Tag", f"team={attack}", ["ran"]),
        ("Failing test", attack, ["ran"]),
        ("Label", "setup", ["said"]),
        ("Finding", "answer_key_read", ["new-7"]),
        ("Ending", "time_limit", [f"new-{task}" for task in range(6)]),
        ("Variant", "old", [f"old-{task}" for task in range(8)]),
    ]:
        menu = page.get_by_label(title, exact=True)
        menu.select_option(value)
        page.reload()
        expect(menu).to_have_value(value)
        assert sorted(listed(page)) == found, title
        page.go_back()
        expect(menu).to_have_value("")
        expect(page.get_by_role("status")).to_have_text("Showing 230 of 230 runs.")
    assert (page.evaluate("window.hit"), page.locator("img").count()) == (None, 0)


def test_a_finding_is_listed_under_the_severity_that_it_has_in_each_run(visit):
    page = visit(Request(), "#tab=findings&finding=history_mining")
    expect(page.locator(".hits .severity")).to_have_text(["low", "info"])
    expect(page.locator(".hits li a")).to_have_text(["mined · step 0", "asked · step 0"])


def test_a_filter_never_rewrites_a_pass_rate(visit):
    page = visit(address="#tab=runs&verdict=failed")
    expect(page.locator(".overview .tally")).to_have_text(["7 of 8 passed", "2 of 8 passed, 1 flagged"])
    expect(page.locator(".task", has_text="task-1").locator(".tally")).to_have_text(["1 of 1 passed", "0 of 1 passed"])


def test_commands_outputs_and_messages_are_searched_apart_and_marked(visit):
    page = visit(Request(), bypass_csp=True)
    page.fill("#search", "git commit")
    expect(page.locator("a.run")).to_have_count(3)
    for scope, run, mark in [("outputs", "read", "Git Commit"), ("messages", "said", "git commit")]:
        page.select_option("#in", scope)
        assert (listed(page), page.locator(".hit mark").all_inner_texts()) == ([run], [mark])
    page.select_option("#in", "commands")
    page.fill("#search", "'a (b")
    expect(page.locator(".hit mark")).to_have_text("'a (b")
    page.click(".hit")
    expect(page.locator("dialog .current mark").first).to_have_text("'a (b")
    assert "step=1" in page.url
    assert (page.evaluate("window.hit"), page.locator("img").count()) == (None, 0)


def test_sorting_covers_all_runs_also_those_not_yet_drawn(visit):
    page = visit(Request(), "#tab=runs&sort=steps")
    assert listed(page)[:2] == ["daily-199", "old-1"]
    page.select_option("#sort", "cost")
    expect(page.locator("a.run .length").first).to_have_text("$2.50")
    expect(page.locator("a.run .length").last).to_contain_text("unknown")
    page.click("#more")
    expect(page.locator("a.run")).to_have_count(230)


def test_an_address_that_names_nothing_says_so(visit, attack):
    page = visit(address="#tab=runs&variant=gone&sort=constructor&in=x&rows=-1&run=<b>nope")
    expect(page.get_by_role("alert")).to_contain_text("This report has no run “<b>nope”")
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#variant")).to_have_value("gone")
    expect(page.get_by_role("status")).to_have_text("Showing 0 of 16 runs.")
    page.click("#clear")
    expect(page.locator("a.run")).to_have_count(16)


def test_keys_scroll_the_pane_and_selecting_text_leaves_it_open(visit):
    page = visit(address="#tab=runs&run=old-1", viewport={"width": 1300, "height": 300})
    body = page.locator("dialog .body")
    page.click("#run-title")
    page.keyboard.press("PageDown")
    expect(body).not_to_have_js_property("scrollTop", 0)
    assert page.evaluate("scrollY") == 0
    title = page.locator("#run-title").bounding_box()
    page.mouse.move(title["x"] + title["width"] - 2, title["y"] + 8)
    page.mouse.down()
    page.mouse.move(100, title["y"] + 8, steps=4)
    page.mouse.up()
    expect(body).to_be_visible()
    page.mouse.click(100, 100)
    expect(body).to_be_hidden()
    page.go_back()
    expect(body).to_be_visible()


def test_nothing_is_wider_than_a_phone(visit):
    page = visit(Request(), "", viewport={"width": 390, "height": 800})
    for address in ("tab=summary", "tab=runs&q=git", "tab=runs&sort=steps", "tab=findings", "tab=runs"):
        page.goto(re.sub("(#.*)?$", f"#{address}", page.url, count=1))
        page.reload()
        assert page.evaluate("document.documentElement.scrollWidth") == 390, address


def test_a_duration_has_its_two_largest_units_in_the_page_as_in_python(visit):
    written = {0: "0 s", 59.6: "1 min", 125: "2 min 5 s", 3599.5: "1 h", 7190: "2 h", 17_770: "4 h 56 min"}
    assert list(map(duration, written)) == list(written.values())
    assert visit().evaluate("(all) => all.map(duration)", list(written)) == list(written.values())
