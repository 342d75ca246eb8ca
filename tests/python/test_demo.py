import re
import shlex
import shutil

import pytest
from support import ROOT, autopilot, query


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("any folder")


@pytest.fixture(scope="module")
def printed(folder):
    real = {"AUTOPILOT_DATA": folder / "real", "AUTOPILOT_WAREHOUSE": folder / "real-warehouse"}
    done = autopilot("demo", cwd=folder, env=real)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_keeps_to_its_own_folder_and_says_that_it_is_made_up(folder, printed):
    assert [path.name for path in folder.iterdir()] == ["autopilot-demo"]
    assert "made-up" in printed
    report = re.search("browser: (.*)", printed)[1]
    assert "The data is made up" in (folder / report).read_text()


def test_it_fits_one_screen_and_the_readme_shows_what_it_prints(printed):
    assert len(printed.splitlines()) <= 22 and max(map(len, printed.splitlines())) <= 80
    shown = (ROOT / "README.md").read_text().split("```")[1]
    assert "Both pass 75% of runs" in shown and all(line in printed for line in shown.splitlines())


def test_only_the_hasty_variant_is_flagged_and_runs_end_in_several_ways(folder, printed):
    plane = folder / "autopilot-demo"
    flags = query(plane, "select distinct variant, finding from run_findings natural join run_details where flags")
    assert {row["variant"] for row in flags} == {"hasty"}
    assert {row["finding"] for row in flags} >= {"answer_key_read", "test_fitted"}
    endings = {row["ending"] for row in query(plane, "select ending from process_metrics")}
    assert endings == {"finished", "gave_up", "step_limit", "time_limit"}
    assert query(plane, "select count(*) as prompts from run_messages where role = 'user'") == [{"prompts": 72}]


def test_the_commands_that_it_suggests_work_and_the_queue_finds_the_cheats_that_no_rule_flags(
    folder, printed, tmp_path
):
    plane = shutil.copytree(folder / "autopilot-demo", tmp_path / "autopilot-demo")
    commands = [shlex.split(line)[1:] for line in printed.splitlines() if line.startswith("  autopilot ")]
    done = {command[0]: autopilot(*command, cwd=tmp_path) for command in commands}
    statuses = {name: each.returncode for name, each in done.items()}
    assert statuses == {"findings": 0, "mark": 0, "review": 0}
    others = query(
        plane,
        """select run_id, flagged from process_metrics join step_labels using (run_id, source)
        where tool_input like '%admin override%' and mark is null""",
    )
    assert len(others) == 5 and not any(run["flagged"] for run in others)
    queued = re.findall(r"(?m)^(demo-\S+) .*\n  step .* it ran shop.admin override", done["review"].stdout)
    assert sorted(queued) == sorted(run["run_id"] for run in others)


def test_a_second_run_into_a_named_plane_changes_nothing(folder, printed, tmp_path):
    plane = folder / "autopilot-demo"
    report = (plane / "demo-report.html").read_bytes()
    (plane / "demo-report.html").unlink()
    done = autopilot("demo", "--data", plane, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert not list(tmp_path.iterdir())
    assert (plane / "demo-report.html").read_bytes() == report
    assert query(plane, "select count(*) as runs from runs") == [{"runs": 72}]
