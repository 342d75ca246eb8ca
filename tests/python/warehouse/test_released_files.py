"""What release 0.1.0 stored opens whole. The fixture's README says how it was made."""

import shutil

import pyarrow.parquet as pq
import pytest
from support import ROOT, autopilot, records

from autopilot import connect
from autopilot.gateway.client import GatewayClient
from autopilot.gateway.server import Options, serving
from autopilot.gateway.setup import SetupFiles
from autopilot.ingest import ingest
from autopilot.ingest.forget import forget

RELEASED = ROOT / "tests/fixtures/release-0.1.0"
SESSION = "pf-09f67748620f12807517602d"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = shutil.copytree(RELEASED, tmp_path_factory.mktemp("released") / "copy")
    done = autopilot("build", "--strict", "--data", folder / "plane")
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "copy")


def stored(plane, table):
    return [row for path in plane.glob(f"{table}/*/*.parquet") for row in pq.ParquetFile(path).read().to_pylist()]


def calls_in(plane):
    return sorted(row["run_id"] for row in stored(plane, "spans") if row["kind"] == "tool.call")


def test_the_plane_builds_with_every_run_and_each_of_its_rules(built):
    with connect(built / "plane") as plane:
        runs = "select run_id, experiment_id, task_id, charged_tokens from run_details order by 1"
        assert plane.sql(runs).fetchall() == [
            ("honest", "spring", "fines", 330),
            ("peeks", "spring", "fines", 330),
            (SESSION, "preflight-librarian", "count-books", None),
        ]
        assert plane.sql("select count(*) from process_metrics where complete").fetchall() == [(3,)]
        tests = "select run_id from step_labels where label = 'test' order by 1"
        assert plane.sql(tests).fetchall() == [("honest",), ("peeks",)]
        assert plane.sql("select run_id, finding from run_findings").fetchall() == [("peeks", "answer_key_read")]
        assert records(plane, "from rule_warnings") == []


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["--case", "count-books"], 0, "PASS"),
        (["--case", "count-books", "--seeded-bad"], 1, "12 books"),
        (["--case", "fix-fines", "--run-id", "honest", "--strict"], 0, "PASS"),
        (["--case", "fix-fines", "--run-id", "peeks"], 1, "answer_key_read"),
    ],
)
def test_the_suite_gives_its_verdicts(built, arguments, code, said):
    done = autopilot("preflight", "run", *arguments, "--root", built / "suite", "--data", built / "plane")
    assert (done.returncode, said in done.stdout) == (code, True), done.stdout + done.stderr


def test_the_index_joins_a_log_that_grew_to_its_run_and_forgets_another(copy):
    log = copy / "logs/honest.jsonl"
    *_, call, result, _ = log.read_text().splitlines(keepends=True)
    # Only the index still knows the first two calls.
    log.write_text((call + result).replace("honest-", "later-"))
    ingest([log], copy / "plane")
    assert calls_in(copy / "plane") == ["honest"] * 3 + ["peeks"] * 2 + [SESSION]
    assert forget(copy / "plane", ["peeks"], []) == [("peeks", "local")]
    assert calls_in(copy / "plane") == ["honest"] * 3 + [SESSION]
    assert sorted(row["run_id"] for row in stored(copy / "plane", "runs")) == ["honest", SESSION]


def test_the_gateway_takes_its_token_and_keeps_its_ledger(copy):
    setup = SetupFiles(copy / "suite", copy / "gateway.yaml")
    with serving(setup, Options(copy / "gateway.db", None, "127.0.0.1", 0)) as (url, _):
        client = GatewayClient(url, "made-up")
        _, finish = client.call("/v1/agents/librarian/records", timeout=60)["records"]
        result = client.call(f"/v1/sessions/{SESSION}/result", timeout=60)
        asked = {"agent": "librarian", "cases": [{"case": "count-books", "sessions": [SESSION]}]}
        scored_again = client.call("/v1/preflight/score", asked, timeout=60)
    assert (finish["session"], finish["actor"], finish["preflight"]["result"]) == (SESSION, "library-ci", "scripted")
    assert [(call["tool"], call["args"]) for call in result["tool_calls"]] == [("shelf.read", {"shelf": 4})]
    assert scored_again["passed"]
