"""An incremental build gives what a full refresh gives, and recomputes only what changed."""

import random
import shutil

import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from consumer import Consumer, contents_by_cli
from support import ROOT, calls, marts, program, query, write_rows

from autopilot.warehouse.build import build

pytestmark = pytest.mark.slow

COMMANDS = ["pytest", "ls | head", "sed -i s/a/b/ a.py", "git reflog", "qa", {"tool_input": "pytest", "tool_ok": False}]


class Plane:
    """A plane that changes in the ways that real ones do."""

    def __init__(self, path, rng):
        self.path, self.rng, self.runs, self.conflicts = path, rng, [], []

    def day(self):
        return f"2026-01-0{self.rng.randint(1, 3)}"

    def add_runs(self, count=2):
        names = [f"run-{len(self.runs) + n}" for n in range(count)]
        self.runs += names
        trial = {"experiment_id": "e", "task_id": "t", "variant": "v"}
        write_rows(self.path, "runs", [{"run_id": name} | trial for name in names], self.day())
        spans = [row for name in names for row in calls(name, *self.rng.choices(COMMANDS, k=6))]
        write_rows(self.path, "spans", spans[::2], self.day())  # so that runs span files and days
        write_rows(self.path, "spans", spans[1::2], self.day())

    def add_late_file(self):
        name, seq = self.rng.choice(self.runs), self.rng.randint(10, 10**6)
        write_rows(
            self.path, "spans", calls(name, {"tool_input": "pytest", "seq": seq, "span_id": str(seq)}), "2025-01-01"
        )
        write_rows(self.path, "test_cases", [{"run_id": name, "trusted": True, "complete": True, "total": seq}])

    def rewrite_partition(self):
        folder = self.rng.choice(sorted({path.parent for path in self.path.glob("spans/*/*.parquet")}))
        for path in sorted(folder.glob("*.parquet")):
            pq.write_table(pq.ParquetFile(path).read().slice(1), path.with_name("part-" + path.name))
            path.unlink()

    def delete_run(self):
        name = self.rng.choice(self.runs)
        for path in self.path.glob("*/dt=*/*.parquet"):
            rows = pq.ParquetFile(path).read()
            if name in rows["run_id"].to_pylist():
                pq.write_table(rows.filter(pc.field("run_id") != name), path)

    def add_conflict(self):
        first, second = self.rng.sample(self.runs, 2)
        self.conflicts.append(write_rows(self.path, "runs", [{"run_id": first, "harness": "another"}], self.day()))
        self.conflicts.append(write_rows(self.path, "spans", calls(second, "echo other"), self.day()))

    def remove_conflict(self):
        if self.conflicts:
            self.conflicts.pop(0).unlink(missing_ok=True)


def random_rounds(path, rounds):
    """Fills a plane and then changes it, pausing for a build each time."""
    rng = random.Random(7)
    plane = Plane(path, rng)
    plane.add_runs(6)
    plane.add_runs(6)
    plane.add_conflict()
    yield
    changes = [plane.add_runs, plane.add_late_file, plane.rewrite_partition, plane.delete_run, plane.add_conflict]
    changes += [plane.remove_conflict] * 2 + [plane.add_late_file]
    rng.shuffle(changes)
    for round_number in range(rounds):
        for change in changes[round_number::rounds]:
            change()
        yield


def test_random_changes_give_the_marts_of_a_full_refresh_in_the_store(tmp_path):
    plane, segment_counts = tmp_path / "plane", []
    for number, _ in enumerate(random_rounds(plane, 4)):
        segment_counts.append(len(build(plane)["segments"]))
        afresh = shutil.copytree(plane, tmp_path / str(number), ignore=shutil.ignore_patterns("_warehouse"))
        assert marts(plane) == marts(afresh)
    assert len(set(segment_counts[1:])) > 1, "both replacing and merging should have been tried"


def test_random_changes_give_the_marts_of_a_full_refresh_in_native_tables(tmp_path):
    team, spared = Consumer(tmp_path / "team", tmp_path / "plane"), 0
    for _ in random_rounds(team.plane, 3):
        team.ok("run")
        assert team.marts() == contents_by_cli(team.plane)
        spared += len(team.rows("from run_details anti join main_autopilot.changed_runs using (run_id, source)"))
    assert spared, "some build should have been incremental"


def test_only_changed_runs_are_recomputed_until_a_rule_changes(tmp_path):
    plane = tmp_path / "plane"
    for name in "abc":
        write_rows(plane, "runs", [{"run_id": name}])
        write_rows(plane, "spans", calls(name, "qa", "qb"), name=name)
    assert build(plane)["recomputed_runs"] == 3
    write_rows(plane, "spans", calls("b", "qa", "qb", "ls"), name="b")
    assert build(plane)["recomputed_runs"] == 1

    (plane / "rules.yml").write_text("test_runners: [qa]")
    assert query(plane, "select sum(test_runs) as n from process_metrics") == [{"n": 3}]

    project = tmp_path / "project"
    for name in ("macros", "models", "seeds"):
        shutil.copytree(ROOT / name, project / name)
    for name in ("dbt_project.yml", "profiles.yml"):
        shutil.copy(ROOT / name, project)
    rule = project / "macros/labels/test.sql"
    rule.write_text(rule.read_text().replace("'py.test',", "'py.test', 'qb',"))
    places = {"env": {"AUTOPILOT_DATA": plane}, "cwd": project}
    assert program("dbt", "build", "--exclude-resource-type", "unit_test", **places).returncode == 0
    sql = "select sum(test_runs) as n from {{ ref('process_metrics') }}"
    assert '"n": 6' in program("dbt", "show", "--output", "json", "--inline", sql, **places).stdout
