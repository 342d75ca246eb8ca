"""What a request cost: as its log states, or else estimated from the prices that come with `genai-prices`.

That is the list price at the request's date, size and tier, and knows nothing of subscriptions or discounts. It is null
for a self-hosted or unknown model, a tier with no listed rates, and counts that the log shows to be short. A stated
cost of zero means unpriced, and a run with no date gets the prices of the day on which it is stored.
"""

import re
import time
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from autopilot.ingest.model import Usage
from autopilot.ingest.values import EPOCH

_HALF_HOUR = 1800 * 10**9  # some prices change with the time of day
_DAY = 48  # in half hours
# How many times the usual price fast mode costs, where `genai-prices` does not know. The figures are LiteLLM's.
_FAST = {"claude-opus-4-6": 6, "claude-opus-4-7": 6}
_USUAL_TIERS = (None, "default", "standard", "standard_only", "auto", "on_demand")
# Ways to run a model on one's own machines, in lower case and less any punctuation.
_SELF_HOSTED = re.compile(
    r"(?:hosted)?vllm.*|ollama.*|lmstudio.*|sglang.*|llama(?:cpp.*|file|server|swap)|local(?:ai|host)?|selfhosted|oss"
    r"|hf(?:co)?|transformer(?:s|lens)|nnterp|tgi|mlx(?:lm)?|triton|xinference|oobabooga|koboldcpp|gpt4all|jan|petals"
    r"|lemonade|dockermodelrunner"
)
# From this day the Gemini API serves these names with other models, at their prices. Vertex AI keeps the old ones.
_REROUTED = dict.fromkeys(("gemini-2.5-pro", "gemini-2.5-flash"), datetime(2026, 12, 1, tzinfo=UTC))

Rates = tuple[float, float, float, float, float]
Terms = tuple[tuple[str, str], ...]  # how a request was served, in the words of `genai-prices`


def cost(item: Usage, model: str | None, start_ns: int | None) -> tuple[float | None, str | None]:
    """The cost and its source, or neither if the rates or the counts are unknown. A stated zero means unpriced."""
    if item.cost:
        return item.cost, "harness"
    if item.is_inexact:
        return None, None
    when = item.time_ns or start_ns
    # With no time, it gets today's prices at noon.
    half_hour = when // _HALF_HOUR if when else time.time_ns() // _HALF_HOUR // _DAY * _DAY + _DAY // 2
    # A dearer band applies to a long request, and a total over requests says nothing of their lengths.
    size = 0 if item.is_total else item.input
    for above, rates in _bands(item.model or model or "", item.provider or "", _terms(item), half_hour):
        if size > above:
            return (_priced(item, rates), "prices") if rates else (None, None)
    return None, None


def _terms(item: Usage) -> Terms:
    tier = item.tier.lower() if item.tier else None
    speed: Terms = (("speed", "fast"),) if item.is_fast else ()
    return speed if tier in _USUAL_TIERS else (*speed, ("processing" if tier == "batch" else "service_tier", str(tier)))


def _priced(item: Usage, rates: Rates) -> float:
    fresh, output, read, write, write_1h = rates
    cached = item.cache_read or 0
    return (
        max(0, item.input - cached - item.cache_write) * fresh
        + item.output * output
        + cached * read
        + max(0, item.cache_write - item.cache_write_1h) * write
        + item.cache_write_1h * write_1h
    ) / 1e6


@lru_cache(maxsize=4096)
def _bands(name: str, provider: str, terms: Terms, half_hour: int) -> list[tuple[int, Rates | None]]:
    """Dollars for a million tokens, for requests above each size, dearest first."""
    route = [re.sub(r"[\W_]", "", part).lower() for part in (provider, *re.split("[/:]", name)[:-1])]
    if any(map(_SELF_HOSTED.fullmatch, route)) or not (found := _model(name)):
        return []
    seller, model = found
    when = EPOCH + timedelta(minutes=30 * half_hour)
    if model.id in _REROUTED and any("vertex" in part or part == "publishers" for part in route):
        when = min(when, _REROUTED[model.id] - timedelta(days=1))
    usual = listed = _listed(model.get_prices(when))
    premium = 1
    if terms == (("speed", "fast"),) and (named := next((key for key in _FAST if key in model.id), None)):
        premium = _FAST[named]
    elif terms:
        # A seller may take a model's usual prices from its maker, and that says nothing of its other terms.
        listed = _on_terms(model, dict(terms), when) if any(model is own for own in seller.models) else ()
    if not listed:
        return []
    # Terms that have no rates of their own for long requests leave those unknown.
    own = _sizes(listed)
    bands: list[Any] = [
        (size, tuple(_rate(price, size) * premium for price in listed) if size in own else None)
        for size in sorted(own | _sizes(usual), reverse=True)
    ]
    return bands


def _on_terms(model: Any, terms: dict[str, str], when: datetime) -> tuple[Any, ...]:
    """Such rates are listed from the day on which they were checked. They hold earlier if the usual ones do."""
    variants = [variant for variant in model.price_variants or () if variant.when == terms]
    if not variants:
        return ()
    if all(variant.constraint and not variant.constraint.active(when) for variant in variants):
        days = [day for variant in variants if (day := getattr(variant.constraint, "start_date", None))]
        checked = datetime.combine(min(days), when.timetz()) if days else None
        if not checked or _listed(model.get_prices(checked)) != _listed(model.get_prices(when)):
            return ()
        when = checked
    return _listed(model.get_prices(when, terms))


def _listed(prices: Any) -> tuple[Any, ...]:
    if prices.input_mtok is None or prices.output_mtok is None:
        return ()
    write = _either(prices.cache_write_mtok, prices.input_mtok)
    return (
        prices.input_mtok,
        prices.output_mtok,
        _either(prices.cache_read_mtok, prices.input_mtok),
        write,
        _either(getattr(prices, "cache_write_1h_mtok", None), write),
    )


def _sizes(listed: tuple[Any, ...]) -> set[int]:
    return {-1, *(tier.start for price in listed for tier in getattr(price, "tiers", ()))}


def _either(price: Any, otherwise: Any) -> Any:
    return otherwise if price is None else price


def _rate(price: Any, above: int) -> float:
    reached = [tier.price for tier in getattr(price, "tiers", ()) if tier.start <= above]
    return float(reached[-1] if reached else getattr(price, "base", price))


@lru_cache(maxsize=1024)
def _model(name: str) -> Any:
    """The seller and the model that a name stands for."""
    if not name:
        return None
    from genai_prices.data_snapshot import get_snapshot  # slow to import

    *route, bare = re.sub(r"\[\w+\]$", "", name).split("/")
    attempts: list[tuple[str, str | None]] = [("/".join([*route[1:], bare]), route[0])] if route else []
    attempts += [(bare, None), *([(bare, "aws")] if "anthropic." in bare else [])]
    for model, provider in attempts:
        try:
            return get_snapshot().find_provider_model(model, None, provider, None)
        except LookupError:
            continue
    return None
