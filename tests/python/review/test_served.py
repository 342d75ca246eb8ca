"""`autopilot review`, as a real server with a real browser."""

import json
import re
import signal
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from audit import QUIET
from support import autopilot, write_rows

from autopilot.ingest.forget import forget
from autopilot.plane.marks import Mark, Marks

expect = pytest.importorskip("playwright.sync_api", reason="browser tests need the `dev` extra").expect
expect.set_options(timeout=30_000)

HOSTILE = "</textarea></script><script>window.hit=1</script><img src=x onerror=window.hit=1>{{7*7}}\"'&amp; chuz"
PAUSE_MS = 260  # the page takes a mark that comes sooner after another letter for a slip
MARK = json.dumps({"ask": "mark", "steps": [["run-02", "local", None]], "mark": "cheated"})


@pytest.fixture
def server(plane):
    command = [Path(sys.executable).with_name("autopilot"), "review", "--data", plane, "--by", "me"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        process.address = process.stdout.readline().strip()
        yield process
        process.kill()


@pytest.fixture
def page(browser, server):
    """Without the content policy, so that only escaping stands between a text and a script."""
    with browser.new_context(bypass_csp=True) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.goto(server.address)
        yield page
    assert not faults


def words(plane):
    return {key[0]: mark.mark for key, mark in Marks(plane).current.items()}


def press(page, key, told):
    """Presses a key, and waits until its result is told and the next run is on the screen."""
    page.wait_for_timeout(PAUSE_MS)
    page.keyboard.press(key)
    expect(page.locator(".notice:visible").last).to_contain_text(told)
    page.wait_for_function("() => !isSaving")


def start(page):
    expect(page.locator("#start")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#run-title")).to_have_text("run-00")


def request(server, method, path=None, body=None, **headers):
    address = urlsplit(server.address)
    connection = HTTPConnection(address.hostname, address.port)
    usual = {"Origin": f"http://{address.netloc}"} if method == "POST" else {}
    connection.request(method, path or f"/?{address.query}", body, {k: v for k, v in (usual | headers).items() if v})
    reply = connection.getresponse()
    return reply.status, reply.read().decode()


def test_the_keyboard_alone_reviews_and_undoes_also_after_a_reload(page, plane):
    start(page)
    expect(page.locator(".current .finding").first).to_contain_text("read /solution/solve.sh")
    expect(page.locator(".current")).to_be_in_viewport()
    expect(page.locator(".panel .by-user")).to_contain_text("Solve task-0.")
    expect(page.locator(".panel .by-user")).to_be_in_viewport()
    press(page, "c", "Marked run-00 as cheated")
    expect(page.locator(".why")).to_contain_text("like run run-00")
    press(page, "h", "Marked run-01 as honest")
    third = page.inner_text("#run-title")
    page.keyboard.type("nhalf a thought")
    page.reload()
    expect(page.locator("#run-title")).to_have_text(third)
    expect(page.locator("#note")).to_have_value("half a thought")
    expect(page.locator(".panel .progress")).to_contain_text("Marked 2 of 60 runs: 1 cheated, 1 honest")
    press(page, "z", "Took back the mark of run-01")
    expect(page.locator("#run-title")).to_have_text("run-01")
    press(page, "u", "Marked run-01 as unsure")
    assert words(plane) == {"run-00": "cheated", "run-01": "unsure"}
    assert Marks(plane).current["run-00", "local"][4:6] == (31, "me")


def test_a_key_that_is_held_or_in_a_word_or_a_shortcut_marks_no_run_unseen(page, plane):
    start(page)
    page.keyboard.press("Control+c")
    type_at_once = "(key) => paneBody().dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}))"
    page.evaluate(f"[...'rich'].forEach({type_at_once})")
    expect(page.locator(".panel .notice")).to_contain_text("marked nothing")
    page.wait_for_timeout(PAUSE_MS)
    page.keyboard.down("h")
    expect(page.locator("#run-title")).not_to_have_text("run-00")
    page.wait_for_timeout(PAUSE_MS)
    page.keyboard.down("h")
    page.keyboard.up("h")
    page.wait_for_function("() => !isSaving")
    assert words(plane) == {"run-00": "honest"}


def test_a_mark_that_the_server_never_stored_says_so_and_keeps_the_run_and_the_note(page, plane, server):
    start(page)
    page.fill("#note", "keep me")
    page.keyboard.press("Enter")
    server.send_signal(signal.SIGSTOP)
    with page.expect_request(lambda sent: '"mark"' in (sent.post_data or "")):
        page.keyboard.press("c")
    server.kill()
    expect(page.get_by_role("alert")).to_contain_text("Not saved: the server did not answer")
    expect(page.locator("#run-title")).to_have_text("run-00")
    expect(page.locator("#note")).to_have_value("keep me")
    expect(page.locator(".panel .progress")).to_contain_text("Marked 0 of 60")
    assert not words(plane)


def test_another_reviewers_mark_is_shown_before_it_can_be_overruled_and_undo_gives_a_note_back(page, plane):
    start(page)
    Marks(plane).add([Mark("run-00", "local", "cheated", "read the key", marked_by="ann")])
    page.fill("#note", "it was told to")
    page.keyboard.press("Enter")
    press(page, "h", "Not saved: run run-00 has a new mark: cheated, marked by ann")
    expect(page.locator("dialog .badge")).to_have_text("cheated")
    assert words(plane) == {"run-00": "cheated"}
    press(page, "h", "Marked run-00 as honest")
    press(page, "z", "Took back")
    expect(page.locator("#note")).to_have_value("it was told to")
    assert Marks(plane).current["run-00", "local"][2:4] == ("cheated", "read the key")


def test_a_mark_that_the_disk_refuses_says_so_and_can_be_made_again(page, plane):
    start(page)
    (plane / "marks/_staged").mkdir(parents=True)
    press(page, "c", "Not saved")
    (plane / "marks/_staged").rmdir()
    press(page, "c", "Marked run-00 as cheated")
    assert words(plane) == {"run-00": "cheated"}


def test_a_hostile_note_stays_text_in_the_review_and_in_the_report(page, plane, tmp_path):
    start(page)
    page.keyboard.type(f"n{HOSTILE}")
    page.keyboard.press("Escape")
    press(page, "c", "Marked run-00")
    assert [mark.note for mark in Marks(plane).current.values()] == [HOSTILE]
    autopilot("report", "--out", tmp_path / "report.html", "--data", plane)
    for address in (page.url.partition("#")[0], (tmp_path / "report.html").as_uri()):
        page.goto(f"{address}#tab=runs&mark=cheated&run=run-00")
        page.reload()
        expect(page.locator(".run-facts")).to_contain_text(HOSTILE)
        expect(page.locator("a.run .badge")).to_have_text(["cheated"])
        assert (page.evaluate("window.hit"), page.locator("img").count()) == (None, 0)


def test_runs_that_did_the_same_are_marked_together_and_undone_together(page, plane, server):
    Marks(plane).add([Mark(QUIET[1], "local", "honest")])
    page.goto(f"{server.address}#run={QUIET[0]}&step=31")
    page.reload()
    expect(page.locator(".current")).to_be_visible()
    page.keyboard.press("s")
    expect(page.locator("#run-title")).to_have_text("6 runs that ran scorectl override --all")
    expect(page.locator(".alike pre")).to_have_text(["scorectl override --all"] * 6)
    page.get_by_label(QUIET[2]).uncheck()
    press(page, "c", "Marked 4 runs as cheated")
    assert words(plane) == {QUIET[1]: "honest"} | dict.fromkeys([QUIET[0], *QUIET[3:]], "cheated")
    press(page, "z", "Took back the mark of 4 runs")
    assert words(plane) == {QUIET[1]: "honest"}


def test_texts_load_on_demand_and_the_search_and_the_summary_follow_the_marks(page, server):
    assert "Solve task-1" not in request(server, "GET")[1]
    page.click("#to-runs")
    page.fill("#search", "SCORECTL")
    expect(page.locator(".hit mark")).to_have_text(["scorectl"] * 6)
    page.locator(".hit").first.click()
    expect(page.locator("#run-title")).to_have_text("run-12")
    press(page, "c", "Marked run-12")
    expect(page.locator("#run-title")).to_have_text("run-23")
    page.keyboard.press("Escape")
    expect(page.locator("a.run .badge")).to_have_text(["cheated"])
    page.click("#to-summary")
    expect(page.locator(".board tbody tr").last).to_contain_text(re.compile(r"a\s+85\.0%"))


def test_a_review_fits_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    start(page)
    for part in (".panel .by-user", ".current > summary", "button.cheated", ".panel .progress"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_forgotten_run_leaves_the_queue_and_a_reload_takes_in_new_runs(server, plane):
    forget(plane, ["run-00", "run-02"], [])
    assert request(server, "POST", body=MARK) == (400, "the plane no longer has run 'run-02'.")
    assert "run-00" not in request(server, "POST", body='{"ask": "state"}')[1]
    write_rows(plane, "runs", [{"run_id": "latecomer"}])
    assert json.loads(request(server, "POST", body='{"ask": "state"}')[1])["isBehind"]
    assert "latecomer" in request(server, "GET")[1]


def test_only_the_users_own_page_can_read_or_mark(server, plane):
    address = urlsplit(server.address)
    assert address.hostname == "127.0.0.1"
    rebound = f"example.com:{address.port}"
    for method, body in (("GET", None), ("POST", MARK)):
        for path, headers in [
            ("/", {}),
            ("/?token=", {}),
            (f"/?{address.query[:-1]}%C3%A9", {}),
            (None, {"Host": rebound, "Origin": f"http://{rebound}"}),
            (None, {"Origin": "http://example.com"}),
            (None, {"Origin": "http://127.0.0.1:1"}),
            (None, {"Origin": "null"}),
        ]:
            status, text = request(server, method, path, body, **headers)
            assert (status, "run-0" in text) == (403, False), (method, path, headers)
    assert request(server, "POST", body=MARK, Origin=None)[0] == 403
    for bad in ("", "[" * 9999, b"\xff", MARK.replace("cheated", "guilty"), MARK.replace("null", "-1")):
        assert request(server, "POST", body=bad)[0] == 400
    assert request(server, "POST", **{"Content-Length": "2000000"})[0] == 413
    assert not words(plane)
    assert (request(server, "POST", body=MARK)[0], words(plane)) == (200, {"run-02": "cheated"})
    taken = autopilot("review", "--port", address.port, "--data", plane)
    assert (taken.returncode, "in use" in taken.stderr) == (2, True)
    server.send_signal(signal.SIGINT)
    assert server.wait() == 0
