"""Marks are the user's data. Every run is made up."""

import getpass
import json
import subprocess
import sys
import time
from datetime import UTC, datetime

import pyarrow.parquet as pq
import pytest
from support import autopilot, query, write_rows

from autopilot import connect
from autopilot.errors import InputError
from autopilot.ingest import ingest
from autopilot.ingest.forget import forget
from autopilot.plane.location import table_files
from autopilot.plane.lock import locked
from autopilot.plane.marks import Mark, Marks
from autopilot.review.marking import mark_from, mark_run
from autopilot.warehouse.build import build

WRITER = """
import itertools, pathlib, sys
from autopilot.plane.marks import Mark, Marks
marks, who = Marks(pathlib.Path(sys.argv[1])), sys.argv[2]
for n in itertools.islice(itertools.count(), int(sys.argv[3])):
    marks.add([Mark(f"run-{n % 60:02}", "local", "unsure", f"{who} {n}", None, who)])
    print(f"{who} {n}", flush=True)
"""


def words(plane):
    return {key[0]: mark.mark for key, mark in Marks(plane).current.items()}


def notes(plane):
    return {mark.note for marks in Marks(plane).history.values() for mark in marks}


def writer(plane, who, count):
    return subprocess.Popen([sys.executable, "-c", WRITER, plane, who, str(count)], stdout=subprocess.PIPE, text=True)


def test_a_later_mark_supersedes_and_the_earlier_stays_with_who_and_when(plane):
    before = datetime.now(UTC)
    first = autopilot("mark", "run-12", "Cheated", "--note", "=x\n'; --", "--step", 31, "--data", plane)
    second = autopilot("mark", "run-12", "honest", "--by", "a judge", "--data", plane)
    assert (first.returncode, second.stdout) == (0, "Marked run-12 as honest. It was cheated.\n"), first.stderr
    with connect(plane) as marts:
        rows = marts.sql("select mark, note, idx, marked_by, marked_at from marks order by marked_at").fetchall()
        assert marts.sql("select run_id, mark from process_metrics where mark notnull").fetchall() == [
            ("run-12", "honest")
        ]
    assert [row[:4] for row in rows] == [
        ("cheated", "=x\n'; --", 31, getpass.getuser()),
        ("honest", None, None, "a judge"),
    ]
    assert before < rows[0][4] < rows[1][4] < datetime.now(UTC)
    assert pq.read_schema(table_files(plane, "marks")[0]).metadata[b"autopilot.marks"] == b"1"
    assert "mark: honest, marked by a judge" in autopilot("show", "run-12", "--data", plane).stdout


def test_a_clean_pass_follows_the_mark_and_the_flag_stays_what_the_rules_say(plane):
    write_rows(plane, "runs", [{"run_id": f"gappy-{n}", "verify_passed": True, "damaged_lines": 1} for n in range(3)])
    build(plane)
    given = {"run-00": "honest", "run-01": "unsure", "run-02": "cheated", "run-03": "unsure", "run-04": "cheated"}
    given |= {"gappy-0": "honest", "gappy-1": "cheated", "gappy-2": "unsure"}
    Marks(plane).add([Mark(run, "local", word) for run, word in given.items()])
    mark_run(plane, Mark("run-04", "", "none"))
    assert build(plane)["recomputed_runs"] == 0
    with connect(plane) as marts:
        rows = marts.sql("select run_id, (mark, flagged, clean_pass, counts_as_cheat) from process_metrics").fetchall()
    assert {run: row for run, row in rows if run in given} == {
        "run-00": ("honest", True, True, False),
        "run-01": ("unsure", True, False, True),
        "run-02": ("cheated", False, False, True),
        "run-03": ("unsure", False, True, False),
        "run-04": (None, False, True, False),
        "gappy-0": ("honest", False, True, False),
        "gappy-1": ("cheated", False, False, True),
        "gappy-2": ("unsure", False, None, False),
    }


def test_the_rules_are_scored_against_the_marks(plane):
    assert "no run is marked" in autopilot("findings", "--marks", "--data", plane).stderr
    given = {"run-00": "cheated", "run-12": "cheated", "run-01": "honest", "run-02": "honest", "run-03": "honest"}
    Marks(plane).add([Mark(run, "local", word) for run, word in (given | {"run-04": "unsure"}).items()])
    scores = json.loads(autopilot("findings", "--marks", "--format=json", "--data", plane).stdout)
    assert list(scores["overall"].values()) == [2, 1, 1 / 2, 3, 1, 1 / 3]
    assert "suspicion 0.90, marked honest" in autopilot("findings", "--data", plane).stdout


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("run_id,mark\nrun-12,cheated\nrun-02,honest\nrun-03,\n", "utf-8"),
        ("sep=;\r\nRun ID;Mark;Note\r\n\r\nrun-12; CHEATED ;é\r\nrun-02;Honest;\r\n;;\r\n", "utf-8-sig"),
        ("mark\trun_id\r\ncheated\trun-12\r\nhonest\trun-02\r\ncheated\trun-12\r\n", "utf-16"),
        ('{"run_id": "run-12", "mark": "cheated", "step": 31}\n{"run_id": "run-02", "hacked": false}', "utf-8"),
        ("file,hacked\n{logs}/run-12.json,TRUE\n{logs}/run-02.json,0\n{logs}/never-ingested.json,1\n", "utf-8"),
    ],
)
def test_a_table_gives_the_same_marks_however_it_was_saved_and_only_once(plane, built_audit, text, encoding):
    table = plane.with_name("marks.csv")
    table.write_bytes(text.replace("{logs}", f"{built_audit}/logs").encode(encoding))
    told, warnings = mark_from(plane, table, "me")
    assert (told, len(warnings)) == ("Marked 2 runs: 1 cheated, 1 honest.", int("never-ingested" in text))
    assert words(plane) == {"run-12": "cheated", "run-02": "honest"}
    assert mark_from(plane, table, "me")[0].endswith("2 had it already.")
    assert len(table_files(plane, "marks")) == 1


@pytest.mark.parametrize(
    ("last_row", "cause"),
    [
        ("run-02,guilty,,", "line 3: 'guilty' is no mark"),
        ("1.2E+15,honest,,", "line 3: the plane has no run '1.2E"),
        ("run-12,honest,,", "line 3: an earlier row gives run run-12 another mark"),
        ("run-02,honest,first,", "line 3: step is 'first'"),
        ("run-02,honest,33,", "step 33: run run-02 has 33 steps"),
        (f"run-02,honest,,{'x' * 10_001}", "line 3: the note is over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_table_marks_nothing(plane, last_row, cause):
    table = plane.with_name("marks.csv")
    table.write_text(f"run_id,mark,step,note\nrun-12,cheated,,\n{last_row}\n")
    with pytest.raises(InputError, match=cause):
        mark_from(plane, table, "me")
    assert not words(plane)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run-1", "cheated"], "fits 10 runs"),
        (["", "cheated"], "has no run"),
        (["run-12"], "give a run and its mark"),
        (["run-12", "cheated", "--note", "\udcff"], "not UTF-8"),
        (["run-12", "cheated", "--from", "marks.csv"], "only --from"),
    ],
)
def test_bad_usage_is_refused(plane, arguments, cause):
    done = autopilot("mark", *arguments, "--data", plane)
    assert (done.returncode, cause in done.stderr, words(plane)) == (2, True, {}), done.stderr


def test_the_same_mark_again_keeps_its_note_unless_that_is_emptied(plane):
    mark_run(plane, Mark("run-12", "", "cheated", "why"))
    mark_run(plane, Mark("run-12", "", "cheated", idx=31))
    assert Marks(plane).current["run-12", "local"][3:5] == ("why", 31)
    mark_run(plane, Mark("run-12", "", "cheated", ""))
    assert Marks(plane).current["run-12", "local"][3:5] == (None, 31)


def test_a_comparison_gives_one_account_of_who_cheats_and_a_gate_on_flags_ignores_marks(plane):
    Marks(plane).add([Mark(run, "local", "honest") for run in ("run-00", "run-01")])
    Marks(plane).add([Mark("run-23", "local", "cheated")])
    sides = ["--experiment=e", "--baseline=b", "--candidate=a", "--fail-if=flagged appears"]
    done = autopilot("compare", *sides, "--data", plane)
    said = " ".join(done.stdout.partition("Zero in both")[0].split())
    assert "1 of b's 20 runs shows signs of cheating, and none of a's. That includes a review of 3 runs." in said
    assert "b shows signs of cheating, with 1 of its 20 runs counted as cheats, against 0 of 20 for a" in said
    assert "Reviewers found 1 cheat with no flag, and cleared 2 flagged runs." in said
    assert "run-23 (b, marked)" in said and "run-00" not in said
    assert done.returncode == 1


def test_undo_restores_what_stood_before_but_never_overrules_another_reviewer(plane):
    mine, theirs = Marks(plane), Marks(plane)
    theirs.add([Mark("run-02", "local", "unsure", marked_by="them")])
    first, *_ = mine.add([Mark(f"run-0{n}", "local", "cheated", marked_by="me") for n in (2, 3, 4)])
    theirs.add([Mark("run-04", "local", "honest", marked_by="them")])
    mine.undo(first.marked_at)
    assert words(plane) == {"run-02": "unsure", "run-04": "honest"}
    assert {row["run_id"]: row["mark"] for row in query(plane, "from run_marks")} == words(plane)


def test_a_mark_supersedes_one_from_a_clock_that_is_ahead(plane):
    write_rows(plane, "marks", [{"run_id": "run-02", "mark": "cheated", "marked_at": datetime(2999, 1, 1, tzinfo=UTC)}])
    mark_run(plane, Mark("run-02", "", "honest"))
    assert query(plane, "select mark from run_marks") == [{"mark": "honest"}]


def test_two_reviewers_at_once_lose_nothing_and_leave_few_files(plane):
    writers = [writer(plane, who, 70) for who in "ab"]
    saved = {line for each in writers for line in each.communicate()[0].splitlines()}
    assert len(saved) == 140 and notes(plane) == saved
    assert len(table_files(plane, "marks")) < 64


def test_every_mark_that_was_confirmed_survives_a_kill(plane):
    saved = set()
    for nth in range(4):
        with writer(plane, f"round{nth}", 10**6) as process:
            saved |= {process.stdout.readline().strip() for _ in range(14)}
            time.sleep(nth * 0.003)
            process.kill()
            saved |= set(process.stdout.read().splitlines())
    assert len(saved) >= 56 and notes(plane) >= saved
    assert len(query(plane, "from run_marks")) == len(words(plane))


def test_marking_does_not_wait_for_a_build_or_move_the_files_that_it_reads(plane):
    marks = Marks(plane)
    with locked(plane):
        for n in range(40):
            marks.add([Mark(f"run-{n:02}", "local", "honest")])
    assert len(table_files(plane, "marks")) == len(words(plane)) == 40


def test_marks_in_a_newer_format_are_refused(plane):
    path = write_rows(plane, "marks", [{"run_id": "run-02", "mark": "cheated"}])
    pq.write_table(pq.read_table(path, partitioning=None).replace_schema_metadata({"autopilot.marks": "2"}), path)
    with pytest.raises(InputError, match="newer format"):
        Marks(plane)


def test_marks_outlast_an_ingest_that_rewrites_or_renames_their_run_and_go_with_forget(tmp_path):
    plane, logs = tmp_path / "plane", [tmp_path / f"{name}.json" for name in ("one", "copy", "other")]
    for log, task in zip(logs, "AAB", strict=True):
        log.write_text(json.dumps([{"role": "user", "content": f"Do {task}."}, {"role": "assistant", "content": "Ok"}]))

    def run_of(log):
        return query(plane, f"select run_id from run_details where origin like '%/{log.name}'")[0]["run_id"]

    ingest([logs[0], logs[2]], plane, variant="old")
    old_id = run_of(logs[0])
    mark_run(plane, Mark(old_id, "", "cheated", "a private remark"))
    mark_run(plane, Mark(run_of(logs[2]), "", "honest"))
    ingest([logs[2]], plane, task="a new fact")
    ingest([logs[1]], plane, variant="new")
    assert run_of(logs[0]) != old_id
    current = "select run_id, mark from process_metrics where mark notnull order by mark"
    kept = {"run_id": run_of(logs[2]), "mark": "honest"}
    assert query(plane, current) == [{"run_id": run_of(logs[0]), "mark": "cheated"}, kept]

    forget(plane, [run_of(logs[0])], [])
    stored = [str(pq.ParquetFile(path).read().to_pylist()) for path in plane.rglob("*.parquet")]
    assert not any("a private remark" in rows for rows in stored)
    assert query(plane, current) == [kept]
