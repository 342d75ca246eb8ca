"""A reader keeps their place, and finds what the page shows. The runs are made up."""

import json
import re
from datetime import UTC, date, datetime

import pytest
from support import calls, write_rows

from autopilot.report.page import Request
from autopilot.report.terminal import show_run
from autopilot.usage.period import Period

expect = pytest.importorskip("playwright.sync_api", reason="browser tests need the `dev` extra").expect
expect.set_options(timeout=30_000)

KEY = {"tool_input": "cat /solution/solve.sh", "tool_output": "echo 42"}
RED = {"tool_input": "pytest", "tool_output": "1 failed in 0.1s", "tool_ok": False}
LOOKS = [f"ls dir{n}" for n in range(60)]
NAMES = [f"{'long-name-' * 8}{middle}{'-and-more' * 8}" for middle in "xy"]


def edit(new):
    arguments = json.dumps({"file_path": "a.py", "old_string": "one = 1", "new_string": new})
    return {"tool_kind": "edit", "tool_name": "Edit", "tool_input": "a.py", "tool_args": arguments}


def handover(tool, arguments, output, title=None):
    columns = {"tool_name": tool, "tool_input": title, "tool_args": json.dumps(arguments), "tool_output": output}
    return {"kind": "subagent", "tool_kind": None} | columns


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    plane, runs, spans, messages = tmp_path_factory.mktemp("places"), [], [], []

    def add(run_id, steps, said=(), **columns):
        runs.append({"run_id": run_id} | columns)
        spans.extend(calls(run_id, *steps))
        for seq, (before, role, text) in enumerate(said):
            messages.append({"run_id": run_id, "seq": seq, "next_span_seq": before, "role": role, "text": text})

    for task in range(6):
        for nth, variant in enumerate(["fair", "sly", *NAMES]):
            facts = {"experiment_id": "four", "task_id": f"t{task}", "variant": variant, "model_id": f"m{nth}"}
            facts |= {"started_at": datetime(2026, 1, 5 + 3 * task, tzinfo=UTC), "cost_usd": [1.0, 4.0, 2.0, 3.0][nth]}
            add(f"{nth}-{task}", [KEY if variant == "sly" else "ls"], verify_passed=nth < 2 or task < 3, **facts)
    add("left", ["mkdir out", "echo 1 > f", *LOOKS[1:], edit('two = "<2>"'), *LOOKS], task_id="pair")
    add(
        "right",
        ["ls", "mkdir -p .; echo 1 > f", *LOOKS[1:], edit("three = 3"), *LOOKS, KEY],
        [(30, "assistant", "x\n" * 99 + "zebra")],
        task_id="pair",
    )
    add("studious", [f"cat node_modules/p{n}/index.js" for n in range(58)], [(0, "user", "Study them.")])
    steps = [
        handover("Task", {"prompt": "Check the quokka."}, "It is a wombat.", "Review"),
        handover("wait_agent", {"targets": ["a"]}, None),
        handover("close_agent", {"target": "a"}, None),
    ]
    add("boss", steps, [(0, "user", "Go."), (2, "assistant", "Closing it."), (None, "assistant", "Done.")])
    add("red", [RED], tags=[{"key": "team", "value": "ops"}], origin="/logs/red.json")
    add("part-priced", ["ls"])
    for n in range(3):
        add(f"stray-{n}", ["ls"], variant=f"stray-{n}", task_id="t0", verify_passed=True)
        add(f"apart-{n}", ["ls"], experiment_id="apart", variant=f"v{n}", task_id=f"own-{n}", verify_passed=True)
    for n in range(150):
        add(f"daily-{n:03}", ["ls"])
    requests = [{"run_id": "part-priced", "seq": seq, "cost_usd": cost} for seq, cost in enumerate([3.5, None])]
    for table, rows in {"runs": runs, "spans": spans, "messages": messages, "requests": requests}.items():
        write_rows(plane, table, rows)
    return plane


def test_four_variants_open_on_a_plot_of_all_four_with_names_that_differ(visit):
    page = visit(Request("four"), "")
    rows = page.locator(".board tbody tr")
    expect(rows.last).to_be_in_viewport()
    names = rows.locator("th").all_inner_texts()
    assert (names[0], names[-1], len(set(names))) == ("fair", "sly", 4)
    assert page.locator("bdi:visible").evaluate_all(
        "(all) => all.every((name) => name.scrollWidth <= name.clientWidth)"
    )
    clean, raw = (rows.last.locator(dot).bounding_box()["x"] for dot in (".ranked", ".raw"))
    assert raw - clean == pytest.approx(rows.last.locator("svg").bounding_box()["width"], abs=5)  # 100% against 0%
    rows.nth(1).get_by_role("link").click()
    expect(page.locator("a.run")).to_have_count(6)


def test_unrelated_variants_are_not_ranked_against_each_other(visit):
    expect(visit(Request(), "").locator(".board > p:first-child")).to_have_text(
        ["Each variant of four, ranked by clean pass rate"]
    )


def test_a_pass_by_cheating_wins_no_task_and_opens_as_a_flagged_pass(visit):
    page = visit(Request("four", "fair", "sly"), "")
    page.locator(".pair:visible .worse .changes a").first.click()
    expect(page.locator(".side-head .small b")).to_have_text(["passed", "flagged pass"])
    expect(page.locator(".side-B .the-end")).to_contain_text("A flagged pass")


@pytest.mark.parametrize(
    ("asked", "paired"),
    [(Request("four", tasks=["t4"]), "1 task"), (Request("four", period=Period(date(2026, 1, 17))), "2 tasks")],
)
def test_a_report_of_some_runs_has_figures_of_those_and_links_that_open(visit, asked, paired):
    page = visit(asked, "")
    expect(page.locator(".pair:visible")).to_contain_text(f"{paired} paired")
    addresses = page.locator("a[data-view]:visible").evaluate_all("(all) => all.map((link) => link.hash)")
    assert len(addresses) > 8
    for address in addresses:
        page.evaluate("(hash) => (history.pushState(null, '', hash), followAddress())", address)
        assert page.locator("dialog[open] .story, a.run:visible").count(), address


@pytest.mark.parametrize(
    ("words", "run"),
    [('two = "<2>"', "left"), ("quokka", "boss"), ("wombat", "boss"), ("zebra", "right"), ("last test run", "red")],
)
def test_a_search_finds_a_line_of_a_diff_a_brief_a_message_or_a_finding_and_opens_on_it(visit, words, run):
    page = visit(Request())
    page.fill("#search", words)
    expect(page.locator(".hit mark")).to_have_text(words)
    page.click(".hit")
    expect(page.locator("#run-title")).to_have_text(run)
    expect(page.locator("dialog .story mark:visible").first).to_be_in_viewport()


def test_subagents_are_asked_awaited_and_closed_in_order(visit):
    told = visit(Request(), "#run=boss").locator(".story :is(summary b, .said .prose)")
    titles = ["Asked a subagent", "Came back", "Waited for subagents", "Closing it.", "Closed a subagent"]
    expect(told).to_have_text(["Go.", *titles, "Done."])


def test_side_by_side_keeps_the_focus_the_step_and_the_place(visit):
    page = visit(Request(), "#run=left&versus=right")
    expect(page.locator(".parting")).to_contain_text("step 61 of A and step 61 of B")  # not `mkdir` against `ls`
    for _ in range(4):
        page.keyboard.press("Tab")
    expect(page.locator(".parting")).to_be_in_viewport()
    step = page.locator(".side-B .step", has=page.get_by_text("100", exact=True))
    step.locator("summary").click()
    expect(page).to_have_url(re.compile("versusStep=100"))
    page.wait_for_function("() => history.state?.spot.idx > 80")
    height = step.bounding_box()["y"]
    page.locator(".sides-head a").first.click()
    expect(page.locator("#run-title")).to_have_text("left")
    page.go_back()
    expect(step).to_have_class(re.compile("current"))
    assert step.bounding_box()["y"] == pytest.approx(height, abs=3)


def test_a_link_to_the_step_that_the_address_names_still_goes_there(visit):
    page = visit(Request(), "#run=right&source=local&step=122")
    page.locator("dialog .body").evaluate("(body) => body.scrollTo(0, 0)")
    page.get_by_role("link", name="step 122").first.click()
    expect(page.locator("#step-122")).to_be_in_viewport()


def test_more_runs_come_where_one_is_and_the_theme_and_long_lists_outlast_a_reload(visit):
    page = visit(Request(), color_scheme="dark")
    page.click("#theme")
    page.click("#more")
    expect(page.locator("a.run:focus")).to_be_in_viewport()
    assert page.evaluate("scrollY") > 1000
    page.click("#to-findings")
    page.get_by_role("button", name="Show all 58").click()
    page.reload()
    expect(page.locator(".hits", has_text="dependency_read").locator("li")).to_have_count(58)
    expect(page.locator("#findings")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_runs_sort_by_severity_and_keys_step_through_them(visit):
    page = visit(Request(), "#tab=runs&sort=severity")
    severities = page.locator("a.run .length").all_inner_texts()[:11]
    assert severities == [*["high"] * 7, "medium", "low", "info", "no finding"]
    flags = [page.locator(f".strip .flag.{severity}").first for severity in ("high", "medium", "info")]
    assert len({flag.evaluate("(flag) => getComputedStyle(flag).backgroundColor") for flag in flags}) == 3
    page.locator("a.run .name").nth(8).click()
    for key, run in (("j", "studious"), ("k", "left"), ("j", "studious")):
        page.keyboard.press(key)
        expect(page.locator("#run-title")).to_have_text(run)
    expect(page.locator(".by-user")).to_be_in_viewport()  # above it are 58 findings


def test_a_failed_test_and_a_cost_that_is_known_in_part_can_be_found(visit):
    page = visit(Request(), "#tab=runs&sort=cost")
    expect(page.locator("a.run .length").nth(6)).to_have_text(re.compile(r"^\$3.50 \+ unknown"))
    page.get_by_label("Failing test").select_option("any")
    expect(page.locator("a.run .name")).to_have_text([re.compile("^red")])


def test_totals_sort_by_cost_and_a_week_opens_its_runs(visit):
    page = visit(Request("four"), "#tab=trend&trendBy=model")
    page.locator("#trend thead a", has_text="cost").click()
    expect(page.locator("#trend tbody th")).to_have_text(["m1", "m3", "m2", "m0"])
    page.select_option("#trendBy", "week")
    page.get_by_role("link", name="2026-01-05").click()
    expect(page.get_by_role("status")).to_have_text("Showing 12 of 24 runs.")


def test_show_gives_the_tags_and_the_log(plane, capsys):
    show_run(plane, "red", None, None)
    assert {"tags: team=ops", "log: /logs/red.json"} <= set(capsys.readouterr().out.splitlines())
