"""Usage over time: the mart, the command, periods and the report's trend, on one plane of made-up runs."""

import csv
import json
from datetime import date, datetime

import pytest
from support import autopilot, calls, query, write_rows

from autopilot.errors import InputError
from autopilot.usage.period import Period, read_period

HOSTILE = "=1+1</script><img src=x onerror=window.hit=1>"


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    plane = tmp_path_factory.mktemp("plane")

    def run(run_id, start, model, cost, team=None):
        tags = [{"key": "team", "value": team}] if team else []
        facts = {"started_at": start and datetime.fromisoformat(start), "cost_usd": cost, "tags": tags}
        tokens = {"input_tokens": 100, "output_tokens": 10} if start else {}
        return {"run_id": run_id, "model_id": model, "harness": "h", "harness_version": "1.0"} | facts | tokens

    runs = [
        run("sunday", "2026-01-04T23:59:59Z", "small", 0.1, "web"),
        run("monday", "2026-01-05T00:00:00Z", "small", 0.2, "web"),
        run("part-priced", "2026-01-06T01:00:00+02:00", "big", None, "api"),
        run("unpriced", "2026-01-08T12:00:00Z", HOSTILE, None),
        run("undated", None, "small", 4.0),
    ]
    repos = [
        "shop/web",
        "git@example.com:shop/web.git",
        "https://example.com/shop/web/",
        "ssh://git@example.com:22/shop/web.git",
        "/srv/web.git",
    ]
    write_rows(plane, "runs", [run | {"repo": repo} for run, repo in zip(runs, repos, strict=True)])
    priced = {"run_id": "part-priced", "seq": 0, "cost_usd": 1.5, "cost_source": "prices"}
    write_rows(plane, "requests", [priced, {"run_id": "part-priced", "seq": 1}, priced | {"run_id": "monday"}])
    write_rows(plane, "spans", [*calls("monday", "pytest", "pytest"), *calls("sunday", "cat /solution/solve.sh")])
    return plane


def usage(plane, *arguments, **options):
    done = autopilot("usage", "--data", plane, *arguments, **options)
    assert done.returncode == 0, done.stderr
    return done


def figures(plane, columns, *arguments, **options):
    rows = json.loads(usage(plane, "--format", "json", *arguments, **options).stdout)
    return [tuple(row[column] for column in columns.split()) for row in rows]


def test_a_session_whose_log_names_no_repository_takes_its_folders_name(tmp_path):
    projects = ["/Users/ann/web", "/home/ann/code/web/", "C:\\Users\\ann\\web", "/workspaces/web", "/root/web"]
    projects += ["/home/ann/web/.claude/worktrees/fix"]
    others = ["/", "/app", "/testbed/src", "/root", "/home/ann", "C:\\Users\\ann", "/mnt/c/Users/ann", "/tmp/x", None]
    runs = [({"cwd": cwd}, "web") for cwd in projects] + [({"cwd": cwd}, None) for cwd in others]
    stated = [({"repo": "shop/api"}, "shop/api"), ({"task_id": "t"}, None), ({"reward": 0.0}, None)]
    runs += [({"cwd": "/home/ann/web"} | facts, repo) for facts, repo in stated]
    write_rows(tmp_path, "runs", [facts | {"run_id": f"{n:02}"} for n, (facts, _) in enumerate(runs)])
    found = query(tmp_path, "select repo from run_details order by run_id")
    assert [row["repo"] for row in found] == [repo for _, repo in runs]


def test_usage_joins_a_folder_to_the_only_repository_of_its_name(tmp_path):
    repos = ["shop/api", "api", "shop/web", "fork/web", "web"]
    write_rows(tmp_path, "runs", [{"run_id": str(number), "repo": repo} for number, repo in enumerate(repos)])
    found = query(tmp_path, "select repo from run_usage order by run_id")
    assert [row["repo"] for row in found] == ["shop/api", "shop/api", "shop/web", "fork/web", "web"]


def test_each_run_is_in_the_mart_once(plane):
    assert query(plane, "select sum(runs) as runs from daily_usage") == [{"runs": 5}]


def test_days_are_in_utc_and_unknown_cost_is_not_zero(plane):
    columns = "day runs cost_usd known_cost_usd runs_without_cost test_rate finding_rate flagged_rate"
    assert figures(plane, columns, env={"TZ": "Asia/Tokyo"}) == [
        ("2026-01-04", 1, 0.1, 0.1, 0, 0, 1, 1),
        ("2026-01-05", 2, None, 1.7, 1, 0.5, 0, 0),
        ("2026-01-08", 1, None, None, 1, 0, 0, 0),
        (None, 1, 4.0, 4.0, 0, 0, 0, 0),
    ]


def test_the_table_shows_the_unknown_beside_the_known(plane):
    printed = usage(plane).stdout
    assert "$1.70 + unknown (1 run)" in printed and "(no date)" in printed
    assert "In all: 5 runs; tokens 440 + unknown (1 run); cost $5.80 + unknown (2 runs)." in printed


def test_groups_combine(plane):
    assert figures(plane, "week tag:team runs", "--by", "Week, tag") == [
        ("2025-12-29", "web", 1),
        ("2026-01-05", "api", 1),
        ("2026-01-05", "web", 1),
        ("2026-01-05", None, 1),
        (None, None, 1),
    ]
    by = ["--by", "harness_version", "--by", "repo"]
    assert figures(plane, "harness harness_version repo runs", *by) == [
        ("h", "1.0", "/srv/web.git", 1),
        ("h", "1.0", "shop/web", 4),
    ]


def test_a_period_includes_both_ends_and_names_the_undated_runs(plane):
    done = usage(plane, "--since", "5 Jan 2026", "--until", "2026-01-08", "--by", "model", "--format", "csv")
    assert [row["model"] for row in csv.DictReader(done.stdout.splitlines())] == [f"'{HOSTILE}", "big", "small"]
    assert "Left out: 1 run with no date." in done.stderr
    assert figures(plane, "runs", "--since", "2030-01") == []


@pytest.mark.parametrize(("by", "advice"), [("colour", "choose from day"), ("tag:taem", "The tags are: team")])
def test_an_unknown_group_is_an_error(plane, by, advice):
    done = autopilot("usage", "--by", by, "--data", plane)
    assert done.returncode == 2 and advice in done.stderr


@pytest.mark.parametrize(
    "typed",
    [
        "2026-01-13",
        "2026/1/13",
        "20260113",
        "13.01.2026",
        "1/13/2026",
        " 13 JAN 2026 ",
        "January 13th, 2026",
        "13-Jan-2026",
        "7d",
        "1 week ago",
    ],
)
def test_a_day_is_read_however_it_is_spelled(typed):
    assert read_period(typed, typed, today=date(2026, 1, 20)) == Period(date(2026, 1, 13), date(2026, 1, 13))


def test_a_month_runs_from_its_first_day_to_its_last():
    assert read_period("2024-02", "feb 2024") == Period(date(2024, 2, 1), date(2024, 2, 29))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("03/04/2026", "ambiguous: write 2026-03-04 or 2026-04-03"),
        ("03/04/26", "four-digit year"),
        ("2026-02-30", "not a date"),
        ("", "not a date"),
        ("2026-01-05T10:00", "time of day"),
        ("2027-01-01", "is after --until"),
    ],
)
def test_a_date_is_never_guessed(typed, cause):
    with pytest.raises(InputError, match=cause):
        read_period(typed, "2026-12-31")


def test_a_report_keeps_to_its_period(plane, tmp_path):
    report = ["report", "--data", plane, "--out", tmp_path / "report.html"]
    done = autopilot(*report, "--since", "2026-01-05", "--until", "2026-01-05", env={"TZ": "Asia/Tokyo"})
    assert "(2 runs)" in done.stdout and "1 run with no date" in done.stderr
    assert "In all: 2 runs" in (tmp_path / "report.html").read_text()
    done = autopilot(*report, "--since", "2030-01-01")
    assert done.returncode == 2 and "no run is dated from 2030-01-01" in done.stderr


def test_a_report_has_the_trend(browser, plane, tmp_path):
    from playwright.sync_api import expect

    out, faults = tmp_path / "report.html", []
    assert autopilot("report", "--data", plane, "--out", out).returncode == 0
    page = browser.new_page(offline=True, viewport={"width": 390, "height": 800})
    page.on("pageerror", faults.append)
    page.goto(out.as_uri() + "#tab=trend")
    trend, names = page.locator("#trend"), page.locator("#trend tbody th")
    expect(trend).to_be_visible()
    expect(trend).to_contain_text("Not in the charts: 1 run with no date.")
    expect(names).to_have_text(["2026-01-08", "2026-01-05", "2026-01-04", "(no date)"])
    cost = trend.locator("figure").nth(2)
    assert [cost.locator(f".trend-{kind}").count() for kind in ("known", "unknown")] == [2, 2]
    small, large = (bar.bounding_box()["height"] for bar in cost.locator(".trend-known").all())
    assert large / small == pytest.approx(17, rel=0.02)
    assert large < cost.locator(".trend-unknown").first.bounding_box()["height"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    page.get_by_label("Chart by").select_option("week")
    expect(names).to_have_text(["2026-01-05", "2025-12-29", "(no date)"])
    page.get_by_label("Total by").select_option("model")
    page.reload()
    expect(names).to_have_text(["small", HOSTILE, "big"])
    page.go_back()
    expect(page.get_by_label("Total by")).to_have_value("week")

    for group, name, runs in (("day", "2026-01-05", 2), ("model", HOSTILE, 1), ("tag:team", "web", 2)):
        page.get_by_label("Total by").select_option(group)
        trend.get_by_role("link", name=name).click()
        expect(page.locator("#count")).to_have_text(f"Showing {runs} of 5 runs.")
        page.go_back()
    assert not faults and page.evaluate("window.hit") is None
