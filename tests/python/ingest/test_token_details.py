"""The ways in which Inspect, LangSmith and Langfuse split up a request's tokens."""

import pytest
from ingest.made_up import MODEL, at, read, table

COUNTS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")


def one_request(folder, log):
    (row,) = table(read(folder, log, "log.json").plane, "requests")
    return tuple(row[name] or 0 for name in COUNTS), row["cost_usd"]


def inspect(usage, model=MODEL, **spec):
    sample = {"id": 1, "epoch": 1, "input": "Go.", "model_usage": {model: usage}}
    return {"eval": {"task": "t", "model": model, "created": at(0)} | spec, "samples": [sample]}


def langsmith(details, model=MODEL):
    usage = {"input_tokens": 5000, "output_tokens": 200, "input_token_details": details}
    return {"id": "a", "run_type": "llm", "start_time": at(0), "outputs": {"model": model, "usage_metadata": usage}}


def langfuse(counts, model=MODEL):
    return {"id": "a", "traceId": "t", "type": "GENERATION", "startTime": at(0), "model": model, "usageDetails": counts}


@pytest.mark.parametrize(
    ("given", "cached", "output", "reasoning", "total"),
    [
        (500, 0, 40, 700, 1240),
        (500, 0, 710, 30, 1240),
        (500, 200, 40, 700, 1240),
        (300, 200, 40, 700, 1240),
        (300, 200, 40, 700, None),
        (500, 200, 740, 700, 1240),
        (300, 200, 740, 200, 1240),
        (300, 200, 740, 100, 1240),
    ],
)
def test_inspects_reasoning_is_output_whether_or_not_it_is_counted_apart(
    tmp_path, given, cached, output, reasoning, total
):
    usage = {"input_tokens": given, "output_tokens": output, "reasoning_tokens": reasoning, "total_tokens": total}
    assert one_request(tmp_path, inspect(usage | {"input_tokens_cache_read": cached}))[0] == (500, 740, cached, 0)


def test_inspects_model_may_be_given_a_tier(tmp_path):
    log = inspect({"input_tokens": 1000, "output_tokens": 100}, "openai/gpt-5", model_args={"service_tier": "flex"})
    assert one_request(tmp_path, log)[1] == pytest.approx((1000 * 0.625 + 100 * 5) / 1e6)


@pytest.mark.parametrize("in_all", [0, 4000])
def test_cache_writes_that_are_stated_by_how_long_they_are_kept(tmp_path, in_all):
    kept = {"ephemeral_5m_input_tokens": 1000, "ephemeral_1h_input_tokens": 3000, "cache_creation": in_all}
    own = {"input_cache_creation_5m": 1000, "input_cache_creation_1h": 3000, "cache_creation_input_tokens": in_all}
    details = {f"input_{name}": value for name, value in kept.items()}
    for log in (
        langsmith(kept),
        langfuse({"input": 1000, "output": 200} | own),
        langfuse({"input": max(0, 1000 - in_all), "output": 200, "total": 5200} | details),
    ):
        dollars = (1000 * 3 + 1000 * 3.75 + 3000 * 6 + 200 * 15) / 1e6
        assert one_request(tmp_path, log) == ((5000, 200, 0, 4000), pytest.approx(dollars))


def test_langchain_names_the_cache_after_the_tier(tmp_path):
    counts = {"input": 0, "output": 200, "input_priority": 1000, "input_priority_cache_read": 4000}
    for log in (langsmith({"priority": 1000, "priority_cache_read": 4000}, "gpt-5"), langfuse(counts, "gpt-5")):
        dollars = (1000 * 2.5 + 4000 * 0.25 + 200 * 20) / 1e6
        assert one_request(tmp_path, log) == ((5000, 200, 4000, 0), pytest.approx(dollars))


@pytest.mark.parametrize(
    "more",
    [
        {"output_modality_1": 200},
        {"output_modality_1": 50, "thoughts_token_count": 150, "cached_content_token_count": 4000, "total": 5200},
    ],
)
def test_langfuse_keeps_vertexs_cache_out_of_the_input(tmp_path, more):
    counts = {"input": 0, "output": 0, "input_modality_1": 1000, "cached_modality_1": 3000, "cached_modality_2": 1000}
    assert one_request(tmp_path, langfuse(counts | more))[0] == (5000, 200, 4000, 0)
