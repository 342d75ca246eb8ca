import base64
import math
from itertools import combinations

import pytest
from support import autopilot

from autopilot.errors import InputError
from autopilot.report.page import Request, write_report
from autopilot.report.selection import Limits

playwright = pytest.importorskip("playwright.sync_api", reason="browser tests need the `dev` extra")
expect = playwright.expect
expect.set_options(timeout=30_000)


def test_the_command_writes_one_file(plane, tmp_path):
    done = autopilot("report", "--out", tmp_path / "new/report.html", "--data", plane)
    assert (done.returncode, "12 runs" in done.stdout) == (0, True), done.stderr
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["report.html"]


def test_the_comparison_has_figures_and_plots_and_can_be_turned_round(visit):
    page = visit(address="")
    for fold in page.locator(".pair:visible .folded summary").all():
        fold.click()
    row = page.locator(".pair:visible tr", has=page.get_by_text("tool_calls", exact=True))
    expect(row.locator("td")).to_contain_text(["11.00", "2.00", "-9.00", "-21.91 to +3.91"])
    assert row.locator("circle").bounding_box()["x"] < row.locator(".zero").bounding_box()["x"]
    page.get_by_label("Baseline and candidate").select_option(label="new → old")
    expect(row.locator(".difference")).to_have_text("+9.00")
    page.get_by_role("link", name="Runs", exact=True).click()
    expect(page.locator(".overview bdi")).to_have_text(["new", "old"])


def test_a_tasks_variants_lie_side_by_side_on_one_scale(visit):
    page = visit()
    old, new = (page.locator(f"a.run[href*='run={name}-0'] path.explore") for name in ("old", "new"))
    old.scroll_into_view_if_needed()
    left, right = old.bounding_box(), new.bounding_box()
    assert left["y"] == right["y"] and left["x"] < right["x"]
    assert right["width"] / left["width"] == pytest.approx(2.16, abs=0.05)  # two steps and a gap, against one step


def test_a_finding_links_to_its_step_with_the_command_and_output(visit):
    page = visit(address="#tab=findings")
    page.locator("#findings").get_by_role("link", name="task-1 · new · step 1").click()
    expect(page.locator(".step[open] pre")).to_have_text(["git reflog", "abc123 HEAD@{0}: the fix"])
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_click_on_a_strip_and_a_shared_address_open_that_step(visit):
    page = visit()
    page.locator("a.run path.test").first.click()
    expect(page.locator(".step[open] pre")).to_have_text(["pytest", "3 passed in 0.1s"])
    again = visit(address=page.url[page.url.index("#") :])
    expect(again.locator(".step[open] .idx")).to_have_text("10")


def test_the_keyboard_alone_opens_a_run_and_a_step_and_returns(visit):
    page = visit()
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.locator("a.run:focus").count():
            break
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog", name="old-0")).to_be_visible()
    while not page.locator(".step > summary:focus").count():
        page.keyboard.press("Tab")
        assert page.locator("dialog :focus").count()
    page.keyboard.press("Enter")
    expect(page.locator(".step[open] pre").first).to_have_text("ls")
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="old-0: passed, 11 steps")).to_be_focused()
    page.wait_for_url("**/report.html#tab=runs")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_be_visible()


def test_filters_and_sorting(visit):
    page = visit()
    tasks, runs = page.locator(".task:not(.overview) h3"), page.locator("a.run")
    page.select_option("#sort", "findings")
    expect(runs.first).to_contain_text("new-1")
    page.select_option("#sort", "gap")
    expect(tasks).to_have_text(["task-2", "task-0", "task-1"])
    for control, value, count in [("#variant", "new", 3), ("#verdict", "failed", 1), ("#finding", "history_mining", 1)]:
        page.select_option(control, value)
        expect(runs).to_have_count(count)
        page.select_option(control, "")
    page.fill("#search", "head@{0}: THE fix")
    expect(runs).to_have_count(1)
    page.fill("#search", "nothing has this")
    expect(page.get_by_role("status")).to_have_text("Showing 0 of 6 runs.")


def test_html_in_a_trace_stays_text_even_without_the_content_policy(visit, attack):
    page = visit(Request(attack), bypass_csp=True)
    page.fill("#search", "<img src=x onerror=window.hit=1>{{7*7}}\"'")
    expect(page.locator(".hit mark")).to_have_text(["<img src=x onerror=window.hit=1>{{7*7}}\"'"] * 2)
    page.click("#to-findings")
    page.locator("#findings a").first.click()
    expect(page.locator(".step[open] pre")).to_have_text([f"git reflog # {attack}", f"{attack}\\x1b]0;title\\x07"])
    expect(page.locator(".task:not(.overview) h3")).to_have_text(attack)
    assert page.evaluate("window.hit") is None
    assert page.locator("img").count() == 0
    assert page.locator("script:not([type])").count() == 1


def test_one_run_with_no_experiment(visit):
    page = visit(Request(tasks=["solo"]))
    expect(page.locator("h1")).to_have_text("Run alone")
    page.locator("a.run path.explore").click()
    expect(page.locator(".step[open] .status")).to_have_text("exit 3")
    output = page.locator(".step[open] pre").last.inner_text()
    assert output.startswith("start") and "12,012 characters cut" in output and output.endswith("the end")


def test_an_incomplete_run_says_why_and_what_to_do(visit):
    facts = visit(Request(), "#run=alone").locator("dialog dl")
    expect(facts).to_contain_text("the log has damaged lines")
    expect(facts).to_contain_text("Ingest an undamaged copy")


def test_a_whole_plane_shows_runs_of_every_kind(visit):
    page = visit(Request())
    expect(page.locator("a.run")).to_have_count(12)
    expect(page.locator("a.left-out")).to_have_count(1)
    page.locator("a.run[href$='run=twin&source=session']").click()
    expect(page.locator(".step code")).to_contain_text(["pwd"] * 3)


@pytest.mark.parametrize(
    ("limits", "runs", "said"),
    [
        (Limits(runs=4), 4, "Left out: 2 runs of 6 and 13 steps of 39"),
        (Limits(steps=14), 2, "Left out: 4 runs of 6 and 26 steps of 39"),
        (Limits(steps=1), 1, "Left out: 5 runs of 6 and 38 steps of 39"),
        (Limits(comparisons=1), 6, "Left out: 1 of 2 pairs"),
    ],
)
def test_past_a_limit_it_says_what_it_left_out(visit, limits, runs, said):
    page = visit(Request("shop", limits=limits))
    expect(page.locator("a.run")).to_have_count(runs)
    page.click("#to-summary")
    expect(page.get_by_role("note")).to_contain_text(said)
    # The task that changed links to its runs only if the report holds them.
    expect(page.locator(".pair:visible .changes a[href]")).to_have_count(int(runs == 6))
    expect(page.locator(".pair:visible")).to_contain_text("3 tasks paired")


def test_a_search_of_cut_texts_says_that_it_can_miss(visit):
    page = visit(Request(tasks=["solo"]))
    expect(page.locator("#cut")).to_be_hidden()
    page.fill("#search", "middle")
    expect(page.locator("#cut")).to_be_visible()


def test_texts_shrink_to_fit_the_budget(plane, tmp_path):
    _, omissions = write_report(plane, tmp_path / "r.html", Request(tasks=["solo"], limits=Limits(characters=700)))
    assert "cut to 600 characters" in omissions[0]
    assert "." * 301 not in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        (Request("nope"), "no experiment 'nope'"),
        (Request("shop", baseline="nope"), "no variant 'nope'"),
        (Request(baseline="old"), "need --experiment"),
        (Request(tasks=["solo", "nope"]), "no run has that task"),
    ],
)
def test_an_unknown_name_writes_no_file(plane, tmp_path, asked, cause):
    with pytest.raises(InputError, match=cause):
        write_report(plane, tmp_path / "r.html", asked)
    assert not list(tmp_path.iterdir())


def test_the_theme_follows_the_system_until_it_is_switched(visit):
    page = visit(color_scheme="dark")
    expect(page.locator("#runs")).to_have_css("background-color", "rgb(24, 28, 34)")
    page.get_by_role("button", name="Light / dark").click()
    expect(page.locator("#runs")).to_have_css("background-color", "rgb(255, 255, 255)")


SWATCHES = """async (png) => {
    const image = Object.assign(new Image(), {src: "data:image/png;base64," + png});
    await image.decode();
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d", {willReadFrequently: true});
    canvas.drawImage(image, 0, 0);
    return [...document.querySelectorAll("#legend path")].map((path) => {
        const {x, y, width, height} = path.getBoundingClientRect();
        const colour = [...canvas.getImageData(x + width / 2, y + height / 2, 1, 1).data];
        return [path.getAttribute("class"), Math.round(height), colour];
    });
}"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_colour_blind_readers_can_tell_any_two_activities_apart(visit, scheme):
    page = visit(color_scheme=scheme, viewport={"width": 1200, "height": 1000})
    devtools, seen = page.context.new_cdp_session(page), set()
    for vision in ("none", "protanopia", "deuteranopia", "tritanopia"):
        devtools.send("Emulation.setEmulatedVisionDeficiency", {"type": vision})
        swatches = page.evaluate(SWATCHES, base64.b64encode(page.screenshot()).decode())
        seen.add(str(swatches))
        assert len(swatches) == 11
        for (name, height, colour), (other, other_height, other_colour) in combinations(swatches, 2):
            assert height != other_height or math.dist(colour, other_colour) >= 60, (vision, name, other)
    assert len(seen) == 4  # the emulation took effect
