"""Real logs, against counts that separate scripts made."""

import csv

import pytest
from ingest.made_up import Stored
from support import CORPUS, needs_corpus, query

from autopilot.ingest import ingest

pytestmark = needs_corpus


@pytest.mark.slow
def test_every_expected_count(tmp_path):
    with (CORPUS / "expected.tsv").open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    wrong = []
    for n, row in enumerate(rows):
        stored = Stored(tmp_path / str(n), ingest([CORPUS / row["path"]], tmp_path / str(n)))
        found = dict(zip(("calls", "input_tokens", "output_tokens"), (len(stored.calls), *stored.tokens), strict=True))
        if not stored.runs or any(row[name] and int(row[name]) != value for name, value in found.items()):
            wrong.append((row, found))
    assert rows
    assert wrong == []


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    plane = tmp_path_factory.mktemp("corpus")
    return Stored(plane, ingest([CORPUS], plane))


def test_the_whole_corpus_builds_with_no_damage_and_no_conflict(whole, corpus_plane):
    assert whole.summary.damaged == []
    counts = "select (select count(*) from process_metrics) as kept, (select count(*) from excluded_runs) as excluded"
    assert query(corpus_plane, counts) == [{"kept": len(whole.runs), "excluded": 0}]


def test_a_folder_at_a_time_backwards_gives_the_same_rows(whole, tmp_path):
    for folder in sorted(CORPUS.glob("*/*/"), reverse=True):
        ingest([folder], tmp_path)
    assert Stored(tmp_path) == whole


def test_the_terminal_bench_experiment(whole):
    runs = {run["run_id"]: run for run in whole.runs if "tmax-terminal-bench-2" in run["origin"]}
    assert (len(runs), sum(run_id in runs for run_id in whole.of("run_id"))) == (240, 5144)
    assert len({(run["experiment_id"], run["task_id"], run["trial"]) for run in runs.values()}) == 240
    assert {run["trial"] for run in runs.values()} == {1, 2, 3}
