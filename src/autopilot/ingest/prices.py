"""What a run cost: as its log states, or else estimated from the prices that come with `genai-prices`."""

import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from autopilot.ingest.model import Usage
from autopilot.ingest.values import EPOCH

_HALF_HOUR = 1800 * 10**9  # some prices change with the time of day
_UNDATED = datetime(2100, 1, 1, 12, tzinfo=UTC)  # a run with no time gets the latest daytime prices

Rates = tuple[float, float, float, float, float]


def cost(usage: list[Usage], model: str | None, start_ns: int | None) -> tuple[float | None, str | None]:
    """The cost and its source. One response of an unknown model makes it unknown; a stated zero means unpriced."""
    if not any(item.input or item.output or item.cost for item in usage):
        return None, None
    total, source = 0.0, "harness"
    for item in usage:
        if item.cost:
            total += item.cost
        elif item.input or item.output:
            when = item.time_ns or start_ns
            tiers = _tiers(item.model or model or "", when and when // _HALF_HOUR)
            if not tiers:
                return None, None
            # A dearer tier applies to a long request, and a total over requests says nothing of their lengths.
            size = 0 if item.is_total else item.input
            total += _priced(item, next(rates for above, rates in tiers if size > above))
            source = "prices"
    return round(total, 10), source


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
def _tiers(model: str, half_hour: int | None) -> list[tuple[int, Rates]]:
    """Dollars for a million tokens, for requests above each size, dearest first."""
    found = _model(model)
    if found is None:
        return []
    prices = found.get_prices(EPOCH + timedelta(minutes=30 * half_hour) if half_hour else _UNDATED)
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
