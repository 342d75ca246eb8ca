"""Who served a request, and on what terms, decides its price. Rates are in dollars for a million tokens."""

import pytest
from ingest import made_up_coders as made
from ingest.made_up import MODEL, atif, codex, meta, read, request, says, span, spent, step, stream, table
from msgspec import msgpack

from autopilot.ingest.merging.prices import cost
from autopilot.ingest.model import Usage
from autopilot.ingest.values import moment


def dollars(model, day="2026-12-15", tokens=200_000, **served):
    return cost(Usage("", model, tokens, 2000, **served), None, moment(day))[0]


def at_rates(given, output, tokens=200_000):
    return pytest.approx((tokens * given + 2000 * output) / 1e6)


@pytest.mark.parametrize(
    "route",
    ["vllm", "hosted_vllm", "hf", "sglang", "lmstudio", "lm_studio", "llama-cpp-python", "openai-api/LM-Studio"],
)
def test_a_self_hosted_model_has_no_price(route):
    assert dollars("openai/gpt-oss-120b")
    assert dollars(f"{route}/openai/gpt-oss-120b") is None


@pytest.mark.parametrize(("provider", "is_priced"), [("ollama", False), ("openai", True)])
def test_a_provider_that_is_named_apart_may_be_self_hosted(tmp_path, provider, is_priced):
    export = made.opencode("a")
    export["messages"][1]["info"] |= {"providerID": provider, "modelID": "gpt-oss-120b", "cost": 0}
    rollout = [meta(model_provider=provider), codex("turn_context", model="gpt-oss-120b"), spent(1000, 1000)]
    said = {"gen_ai.request.model": "gpt-oss-120b", "gen_ai.usage.input_tokens": 9, "gen_ai.provider.name": provider}
    for log in ([export], rollout, [request(span("a", "", said))]):
        assert bool(read(tmp_path, log).run["cost_usd"]) == is_priced


@pytest.mark.parametrize(
    ("route", "provider"),
    [("vertex_ai/", None), ("google/vertex/", None), ("publishers/google/models/", None), ("", "google-vertex")],
)
def test_vertex_keeps_the_prices_of_a_model_that_the_gemini_api_reroutes(route, provider):
    assert dollars(f"{route}gemini-2.5-pro", provider=provider) == at_rates(1.25, 10)
    assert dollars(f"{route}gemini-2.5-pro", tokens=300_000, provider=provider) == at_rates(2.5, 15, 300_000)
    assert dollars("gemini/gemini-2.5-pro") == at_rates(0.75, 3.75)


@pytest.mark.parametrize(
    ("tier", "rates"), [("default", (2.5, 15)), ("priority", (5, 30)), ("flex", (1.25, 7.5)), ("batch", (1.25, 7.5))]
)
@pytest.mark.parametrize("day", ["2026-06-01", "2026-12-15"])
def test_a_service_tier_has_its_own_rates(tier, rates, day):
    assert dollars("gpt-5.4", day, tier=tier) == at_rates(*rates)


def test_a_tier_whose_rates_are_unknown_has_no_price():
    assert dollars("gpt-5.4", tier="scale") is None
    assert dollars(MODEL, tier="priority") is None
    assert dollars("gpt-5.4", tokens=300_000, tier="priority") is None  # none are listed for a long request
    assert dollars("gpt-5.6-sol", "2026-07-20", tier="priority") is None  # the usual rates changed before the listing


@pytest.mark.parametrize("order", [1, -1])
def test_codex_takes_the_tier_from_its_settings_unless_a_request_states_one(tmp_path, order):
    def settings(**stated):
        return codex("event_msg", type="thread_settings_applied", thread_settings=stated)

    tokens = {"input_tokens": 3000, "output_tokens": 300, "cached_input_tokens": 1500}
    downgraded = [codex("token_usage_record", usage=tokens, service_tier="default"), spent(6000, 3000)][::order]
    lines = [meta(), codex("turn_context", model="gpt-5.2"), spent(1000, 1000), settings(service_tier="priority")]
    lines += [spent(3000, 2000), *downgraded, settings(), spent(10_000, 4000)]
    a_thousand = (500 * 1.75 + 500 * 0.175 + 100 * 14) / 1e6
    costs = [row["cost_usd"] for row in table(read(tmp_path, lines).plane, "requests")]
    assert costs == pytest.approx([a_thousand * times for times in (1, 2 * 2, 3, 4)])


def test_every_reader_passes_on_a_tier(tmp_path):
    tokens = {"input_tokens": 1000, "output_tokens": 100}
    reply = {"role": "assistant", "content": "Hi.", "model": "gpt-5.4", "usage": tokens, "service_tier": "flex"}
    metrics = {"prompt_tokens": 1000, "completion_tokens": 100, "extra": {"service_tier": "flex"}}
    said = {f"gen_ai.usage.{name}": value for name, value in tokens.items()}
    logs = [
        says("Hi.", 1, usage=tokens | {"service_tier": "flex"}, model="gpt-5.4"),
        {"messages": [{"role": "user", "content": "Go."}, reply]},
        atif("made-up", step(metrics=metrics, model_name="gpt-5.4")),
        request(span("a", "", said | {"gen_ai.request.model": "gpt-5.4", "openai.response.service_tier": "flex"})),
    ]
    assert [read(tmp_path, [log]).run["cost_usd"] for log in logs] == pytest.approx([0.002] * 4)


def test_usage_that_an_earlier_release_stored_is_read():
    stored = msgpack.encode(["a", MODEL, 1000, 100, None, 0, 0, None, None, False, 0, False, ""])
    assert msgpack.decode(stored, type=Usage) == Usage("a", MODEL, 1000, 100)


def test_counts_that_are_known_to_be_short_or_mixed_up_have_no_price(tmp_path):
    killed_copilot = made.copilot("a", ("assistant.message", {"content": "Hi.", "model": MODEL, "outputTokens": 10}))
    killed_stream = stream([says("Hi.", 1)])
    task = made.cline_task()
    task[-1] |= {"modelInfo": {"modelId": MODEL}, "metrics": {"tokens": {"prompt": 9, "completion": 10, "cached": 90}}}
    runs = [read(tmp_path, log).run for log in (killed_copilot, killed_stream, task)]
    assert [(run["output_tokens"], run["cost_usd"]) for run in runs] == [(10, None)] * 3
    assert (runs[-1]["input_tokens"], runs[-1]["cache_read_tokens"]) == (99, None)
