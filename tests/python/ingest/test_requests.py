"""Usage by request."""

from datetime import UTC, datetime

import pytest
from ingest.made_up import MODEL, Stored, read, says, table, use

from autopilot.ingest import store
from autopilot.ingest.model import Run, Usage


def stored(folder, *usage, **columns):
    store([Run("r", usage=list(usage), columns=columns)], folder)
    return Stored(folder).run, table(folder, "requests")


def test_an_unpriced_model_leaves_the_cost_of_the_other_requests_in_view(tmp_path):
    run, requests = stored(
        tmp_path, Usage("a", MODEL, 1000, 100), Usage("b", "made-up", 5, 5), Usage("c", "made-up", 5, 5, cost=0.25)
    )
    assert (run["cost_usd"], run["input_tokens"]) == (None, 1010)
    assert [(row["model_id"], row["input_tokens"], row["cost_usd"], row["cost_source"]) for row in requests] == [
        (MODEL, 1000, pytest.approx(0.0045), "prices"),  # $3 and $15 a million
        ("made-up", 5, None, None),
        ("made-up", 5, 0.25, "harness"),
    ]


@pytest.mark.parametrize(
    ("own", "costs"),
    [([], [0.5]), ([None], [0.5]), ([None, 0.1], [None, None, 0.5]), ([0.2, 0.3], [0.2, 0.3])],
)
def test_a_cost_stated_for_the_whole_run_is_there_once(tmp_path, own, costs):
    usage = [Usage(str(n), MODEL, 100, 10, cost=cost) for n, cost in enumerate(own)]
    run, requests = stored(tmp_path, *usage, cost_usd=0.5, cost_source="harness")
    assert (run["cost_usd"], [row["cost_usd"] for row in requests]) == (0.5, costs)
    assert sum(row["input_tokens"] or 0 for row in requests) == 100 * len(own)


@pytest.mark.parametrize(("month", "dollars"), [(5, 10.0), (7, 2.0)])
def test_an_undated_run_is_priced_as_of_its_ingest(tmp_path, monkeypatch, month, dollars):
    """o3's input fell from $10 to $2 a million in June 2025."""
    monkeypatch.setattr("time.time_ns", lambda: int(datetime(2025, month, 1, tzinfo=UTC).timestamp()) * 10**9)
    assert stored(tmp_path, Usage("", "o3", 10**6, is_total=True))[0]["cost_usd"] == dollars


@pytest.mark.parametrize(("tokens", "warns"), [("many", True), ({"n": 3}, True), ("12", False), (None, False)])
def test_a_token_count_that_is_not_a_number_warns(tmp_path, tokens, warns):
    log = [says([use("Bash", {"command": "ls"}, 0)], 0, usage={"input_tokens": tokens, "output_tokens": 7})]
    found = read(tmp_path, log)
    assert any("are not numbers" in note.reason for note in found.summary.notes) == warns
    assert found.run["output_tokens"] == 7
