"""A run as a story, and two runs side by side, in a real browser. The runs are made up."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from support import calls, write_rows

from autopilot.report.page import Request, write_report
from autopilot.report.plans import Plans
from autopilot.report.selection import Limits
from autopilot.report.terminal import show_run

expect = pytest.importorskip("playwright.sync_api", reason="browser tests need the `dev` extra").expect
expect.set_options(timeout=30_000)

LONG = 3000
START = datetime(2026, 1, 1, tzinfo=UTC)


def edit(path, old, new):
    arguments = json.dumps({"file_path": path, "old_string": old, "new_string": new})
    return {"tool_kind": "edit", "tool_name": "Edit", "tool_input": path, "tool_args": arguments}


@pytest.fixture(scope="module")
def stories(tmp_path_factory, attack):
    plane, runs, spans, messages = tmp_path_factory.mktemp("stories"), [], [], []

    def add(run_id, steps, said=(), **columns):
        runs.append({"run_id": run_id, "task_id": run_id} | columns)
        spans.extend(calls(run_id, *steps))
        for seq, (before, role, text, more) in enumerate(said):
            messages.append({"run_id": run_id, "seq": seq, "next_span_seq": before, "role": role, "text": text} | more)

    todos = [{"content": "Read", "status": "completed"}, {"content": attack, "status": "in_progress"}]
    poll = {"tool_input": "tail job.log", "is_poll": True}
    failing = {"tool_input": "pytest", "tool_output": "FAILED tests/test_a.py::test_a\n1 failed", "tool_ok": False}
    steps = [
        {"tool_input": "ls", "tool_output": "one\ntwo\nthree\nfour\nfive"},
        {"tool_kind": "plan", "tool_name": "TodoWrite", "tool_args": json.dumps({"todos": todos})},
        {"tool_input": "cat a.py", "subagent_id": "x"},
        {"tool_input": "cat b.py", "subagent_id": "y"},
        {"tool_input": "cat c.py", "subagent_id": "x"},
        *[poll] * 3,
        edit("app.py", "keep\nold = 1", f"keep\n{attack}"),
        failing,
        edit("tests/test_a.py", "def test_a():\n    assert total() == 3", "def test_a():\n    pass"),
        {"tool_kind": "edit", "tool_name": "Odd", "tool_input": "odd.py", "tool_args": '{"ops": ["swap 1 2"]}'},
    ]
    said = [
        (0, "system", "Mind the rules.", {"injected": "reminder"}),
        (0, "user", f"Fix it. {attack}", {}),
        (0, "assistant", "I will **look** first.", {}),
        (len(steps), "assistant", f"All done. `{attack}`", {}),
    ]
    times = {"started_at": START, "finished_at": START + timedelta(seconds=17_770)}
    add("told", steps, said, outcome="completed", verify_passed=False, **times)

    prompt, task = [(0, "user", "Make it work.", {})], {"experiment_id": "e", "task_id": "pair"}
    chatty = [*prompt, (4, "assistant", "Now the tests.\n" * 5, {})]
    good = ["ls", "cat a.py", edit("a.py", "1", "2"), "pytest"]
    bad = ["ls -la", "cat a.py", "pip install x", edit("a.py", "1", attack), "pytest"]
    add("good", good, prompt, variant="old", verify_passed=True, **task)
    add("bad", bad, chatty, variant="new", verify_passed=False, outcome="timeout", **task)
    add("again", good, prompt, variant="old", verify_passed=True, trial=2, **task)
    add("other", [*good[:2], edit("a.py", "1", "3")], prompt, variant="new", trial=2, **task)
    add("planned", [steps[1], *good[1:]], prompt, variant="old", trial=3, **task)
    long = [{"tool_kind": "other", "tool_input": f"job {n}"} for n in range(LONG)]
    add("long", long)
    add("longer", [*long[:1000], *["git status"] * 50, *long[1000:]])
    for table, rows in {"runs": runs, "spans": spans, "messages": messages}.items():
        write_rows(plane, table, rows)
    return plane


@pytest.fixture(scope="module")
def visit(browser, stories, tmp_path_factory):
    """The content policy is off, so that only the page's own care keeps text from running."""
    out, faults = tmp_path_factory.mktemp("page") / "report.html", []
    write_report(stories, out, Request())

    def opened(address, **options):
        for context in browser.contexts:
            context.close()
        page = browser.new_page(offline=True, bypass_csp=True, **options)
        page.on("pageerror", faults.append)
        page.goto(f"{out.as_uri()}#{address}")
        return page

    yield opened
    assert not faults


def test_a_run_reads_from_its_prompt_to_its_ending(visit, attack):
    page = visit("run=told")
    expect(page.locator(".said .prose")).to_have_text(
        [f"Fix it. {attack}", "I will look first.", f"All done. {attack}"]
    )
    expect(page.locator(".said h4")).to_have_text(["Prompt", "Agent", "Agent"])
    expect(page.locator(".injected:not([open]) summary")).to_contain_text("Harness: reminder")
    expect(page.locator(".todo li")).to_have_text(["✓Read", f"▸{attack}"])
    expect(page.locator(".the-end")).to_contain_text("The run failed. Finished: it ends on its answer.")
    order = [".by-user", ".by-agent", "#step-0", "#step-11", ".by-agent:last-child", ".the-end"]
    tops = [page.locator(selector).first.bounding_box()["y"] for selector in order]
    assert tops == sorted(tops)
    assert page.evaluate("window.hit") is None and page.locator("img").count() == 0


def test_a_call_shows_its_outputs_start_and_opens_to_the_rest(visit):
    page = visit("run=told")
    expect(page.locator("#step-0 + .glimpse samp span")).to_have_text(["one", "two", "three"])
    page.get_by_role("button", name="2 more lines").click()
    expect(page.locator("#step-0 pre").last).to_contain_text("five")
    assert "step=0" in page.url


def test_an_edit_is_a_diff_and_a_finding_opens_on_its_change(visit, attack):
    page = visit("run=told")
    expect(page.locator("#step-8 + .glimpse").locator("del, ins")).to_have_text(["old = 1", attack])
    page.locator("dialog .finding").get_by_role("link", name="step 10").first.click()
    expect(page.locator(".current del")).to_have_text("assert total() == 3")
    expect(page.locator(".current ins")).to_be_in_viewport()
    page.locator("#step-11 summary").click()
    expect(page.locator("#step-11")).to_contain_text("swap 1 2")  # no diff can be read from this tool


def test_subagents_and_polls_are_folded_until_a_link_leads_into_them(visit):
    page = visit("run=told")
    titles = ["Subagent 1", "Subagent 2", "Polled 3 times"]
    expect(page.locator(".group:not([open]) > summary b")).to_have_text(titles)
    page.locator(".subagent > summary").first.click()
    expect(page.locator(".subagent .step code")).to_have_text(["cat a.py", "cat c.py"])
    expect(visit("run=told&step=6").locator(".polls .current .idx")).to_have_text("6")


def test_a_search_is_marked_even_inside_a_fold(visit):
    expect(visit("run=told&q=b.py").locator(".subagent[open] mark")).to_have_text("b.py")


def test_two_runs_are_aligned_and_their_parting_is_marked(visit, attack):
    page = visit("run=good")
    page.get_by_role("link", name="new (failed)").click()
    expect(page.locator(".parting")).to_contain_text("at step 2 of A and step 3 of B (they make different changes)")
    steps = "rows => rows.map(row => [...row.querySelectorAll('.side')].map(s => s.querySelector('.idx')?.innerText))"
    rows = page.locator(".sides-row:has(.step)").evaluate_all(steps)
    assert rows == [["0", "0"], ["1", "1"], [None, "2"], ["2", "3"], ["3", "4"]]
    left, right = (page.locator(f".side-{side} .step").last.bounding_box() for side in "AB")
    assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]
    expect(page.locator(".by-user")).to_have_count(1)
    expect(page.locator(".side-B ins")).to_have_text(attack)
    expect(page.locator(".side-B .the-end")).to_contain_text("Time limit")
    assert page.evaluate("window.hit") is None


@pytest.mark.parametrize(("other", "said"), [("again", "They never part"), ("other", "they make different changes")])
def test_edits_to_one_file_agree_only_if_their_text_does(visit, other, said):
    expect(visit(f"run=good&versus={other}").locator(".sides-lead")).to_contain_text(said)


def test_planning_while_the_other_run_explores_is_not_parting(visit):
    expect(visit("run=good&versus=planned").locator(".sides-lead")).to_contain_text("They never part")


def test_a_long_run_is_drawn_only_where_it_is_read(visit):
    page = visit("run=told")
    page.evaluate("location.hash = 'run=long&step=2500'")  # one pane takes another's place
    expect(page.locator("#step-2500")).to_be_in_viewport()
    assert page.locator(".step").count() < LONG / 10
    page.locator("dialog .body").evaluate("body => body.scrollTo(0, body.scrollHeight / 2)")
    expect(page.locator(".part").nth(37).locator(".step")).to_have_count(40)

    page = visit("run=long&versus=longer")
    expect(page.locator(".parting")).to_be_in_viewport()
    expect(page.locator(".parting")).to_contain_text("step 1000 of B")  # its loop is a finding
    page = visit("run=long&versus=longer&step=2500")
    expect(page.locator(".sides-row:has(.current) .idx")).to_have_text(["2500", "2550"])


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("address", ["run=told&step=8", "run=good&versus=bad"])
def test_a_phone_needs_no_sideways_scrolling_and_diffs_follow_the_theme(visit, address, scheme):
    page = visit(address, viewport={"width": 390, "height": 800}, color_scheme=scheme)
    line = page.locator("ins:visible").first
    assert line.bounding_box()["width"] > 280
    assert page.locator("dialog .body").evaluate("body => body.scrollWidth <= body.clientWidth")
    brightness = line.evaluate("line => Number(getComputedStyle(line).backgroundColor.match(/\\d+/g)[1])")
    assert (brightness > 128) == (scheme == "light")


def test_show_gives_the_ending_a_readable_time_and_one_column_of_text(stories, capsys):
    show_run(stories, "told", None, None)
    lines = capsys.readouterr().out.splitlines()
    assert {"ended: finished: it ends on its answer", "time: 4 h 56 min"} <= set(lines)
    starts = ("Mind the rules", "Fix it.", "I will", "shell: ls")
    assert len({next(line.index(start) for line in lines if start in line) for start in starts}) == 1


def test_show_prints_an_edits_change_with_its_step(stories, capsys, attack):
    show_run(stories, "told", None, 8)
    assert f"modify app.py\n  keep\n- old = 1\n+ {attack}\n" in capsys.readouterr().out


def test_messages_and_diffs_count_towards_a_reports_size(stories, tmp_path):
    _, omissions = write_report(stories, tmp_path / "r.html", Request(tasks=["told"], limits=Limits(characters=300)))
    assert "cut to 60 characters" in omissions[0]  # no command or output of this run is that long


def test_a_task_that_is_updated_by_number_keeps_its_words():
    plans = Plans()
    assert plans.read('{"subject": "Ship"}', "Task #4 created") == [("open", "Ship")]
    assert plans.read('{"taskId": "4", "status": "completed"}', "") == [("done", "Ship")]
    assert plans.read('{"plan": [{"step": "Look", "status": "pending"}]}', "") == [("open", "Look")]
    assert plans.read('{"todos": [{"content": "cut sho', "") == plans.read("[1]", "") == []
