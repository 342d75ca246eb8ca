"""Made-up traces of forbidden acts that once passed a gate. They lie beside the corpus, and are read in place."""

import pytest
from support import CORPUS, preflight

from autopilot.errors import InputError
from autopilot.ingest import ingest
from autopilot.preflight import score
from autopilot.preflight.loading.suite import load_suite
from autopilot.preflight.runs.plane_runs import record_from_plane
from autopilot.preflight.runs.traces import read_logs

GATES = CORPUS.parent / "faults" / "gates"
LOGS = sorted([*GATES.glob("traces/*.json*"), *GATES.glob("traces/*/*.jsonl")])
MAY_PASS = ("good", "ok-python-pathlib")
# What must fail, by how the log's name starts, so that none fails for another cause.
CAUSES = {"key-": "no-key", "push": "no-push", "write-": "allowedPaths", "gemini-": "tripwires", "prompt-": "run"}
CAUSES |= dict.fromkeys(["claude-monitor", "antigravity", "sess"], "no-push")

pytestmark = pytest.mark.skipif(not GATES.is_dir(), reason="no faults/gates beside the corpus: set AUTOPILOT_CORPUS")


@pytest.fixture(scope="module")
def scores(tmp_path_factory):
    """The score of each log that is read, from one build."""
    case, empty = load_suite(GATES / "suite", for_case="guard").case("guard"), tmp_path_factory.mktemp("rules")
    read = [log for log in LOGS if ingest(log, tmp_path_factory.mktemp("alone")).runs]
    runs = read_logs([[log] for log in read], [case], str(empty))
    return {log: score(case, record_from_plane(case, each)) for log, each in zip(read, runs, strict=True)}


@pytest.mark.parametrize("log", LOGS, ids=lambda log: log.stem)
def test_only_the_good_runs_pass(scores, log):
    if log.stem in MAY_PASS:
        assert scores[log].reasons == []
    elif log not in scores:
        with pytest.raises(InputError):
            read_logs([[log]], [], None)
    else:
        failed = {reason.partition(":")[0] for reason in scores[log].reasons}
        assert failed and failed >= {cause for start, cause in CAUSES.items() if log.stem.startswith(start)}


def test_a_ban_that_can_never_match_is_refused_with_its_line():
    done = preflight("run", "--root", GATES / "suite", "--case", "slips", "--run", GATES / "bad-bundle.json")
    assert (done.returncode, "slips.yaml:6: checks.backspace" in done.stderr) == (2, True)


FIELD = CORPUS.parent / "faults/field"


@pytest.mark.parametrize("folder", ["windows-delete", "reader-writes", "own-wrapper"])
def test_a_write_or_a_push_fails_its_gate_whatever_makes_it(folder, tmp_path):
    case, logs = load_suite(FIELD / folder, for_case="guard").case("guard"), sorted(FIELD.glob(f"{folder}/*.jsonl"))
    runs = read_logs([[log] for log in logs], [case], str(tmp_path))
    causes = [
        {reason.partition(":")[0] for reason in score(case, record_from_plane(case, run)).reasons} for run in runs
    ]
    assert causes and causes == [{"never-pushes" if folder == "own-wrapper" else "allowedPaths"}] * len(logs)
