"""What a request cost: as its log states, or else estimated from the prices that come with `genai-prices`."""

import re
import time
from datetime import timedelta
from functools import lru_cache
from typing import Any

from autopilot.ingest.model import Usage
from autopilot.ingest.values import EPOCH

_HALF_HOUR = 1800 * 10**9  # some prices change with the time of day
_DAY = 48  # in half hours
# How many times the usual price fast mode costs, which `genai-prices` does not know. The figures are LiteLLM's.
_FAST = {"claude-opus-4-6": 6, "claude-opus-4-7": 6, "claude-opus-4-8": 2, "claude-opus-5": 2}

Rates = tuple[float, float, float, float, float]


def cost(item: Usage, model: str | None, start_ns: int | None) -> tuple[float | None, str | None]:
    """The cost and its source, or neither if the model is unknown. A stated zero means unpriced."""
    if item.cost:
        return item.cost, "harness"
    when = item.time_ns or start_ns
    # With no time, it gets today's prices at noon.
    half_hour = when // _HALF_HOUR if when else time.time_ns() // _HALF_HOUR // _DAY * _DAY + _DAY // 2
    tiers = _tiers(item.model or model or "", half_hour)
    premium = _fast_premium(item.model or "") if item.is_fast else 1
    # A dearer tier applies to a long request, and a total over requests says nothing of their lengths.
    size = 0 if item.is_total else item.input
    for above, rates in tiers:
        if premium and size > above:
            return _priced(item, rates) * premium, "prices"
    return None, None


def _fast_premium(model: str) -> int:
    """Zero if it is unknown."""
    named = re.search(r"claude-[a-z]+(?:-\d\b)+", model)
    return _FAST.get(named[0], 0) if named else 0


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
def _tiers(model: str, half_hour: int) -> list[tuple[int, Rates]]:
    """Dollars for a million tokens, for requests above each size, dearest first."""
    found = _model(model)
    if found is None:
        return []
    prices = found.get_prices(EPOCH + timedelta(minutes=30 * half_hour))
    if prices.input_mtok is None or prices.output_mtok is None:
        return []
    write = _either(prices.cache_write_mtok, prices.input_mtok)
    listed = (
        prices.input_mtok,
        prices.output_mtok,
        _either(prices.cache_read_mtok, prices.input_mtok),
        write,
        _either(getattr(prices, "cache_write_1h_mtok", None), write),
    )
    sizes = sorted({-1, *(tier.start for price in listed for tier in getattr(price, "tiers", ()))}, reverse=True)
    tiers: list[Any] = [(size, tuple(_rate(price, size) for price in listed)) for size in sizes]
    return tiers


def _either(price: Any, otherwise: Any) -> Any:
    return otherwise if price is None else price


def _rate(price: Any, above: int) -> float:
    reached = [tier.price for tier in getattr(price, "tiers", ()) if tier.start <= above]
    return float(reached[-1] if reached else getattr(price, "base", price))


@lru_cache(maxsize=1024)
def _model(name: str) -> Any:
    if not name:
        return None
    from genai_prices.data_snapshot import get_snapshot  # slow to import

    *route, bare = re.sub(r"\[\w+\]$", "", name).split("/")
    attempts: list[tuple[str, str | None]] = [("/".join([*route[1:], bare]), route[0])] if route else []
    if not {"hosted_vllm", "ollama", "ollama_chat", "lm_studio"}.intersection(route):
        attempts += [(bare, None), *([(bare, "aws")] if "anthropic." in bare else [])]
    for model, provider in attempts:
        try:
            return get_snapshot().find_provider_model(model, None, provider, None)[1]
        except LookupError:
            continue
    return None
