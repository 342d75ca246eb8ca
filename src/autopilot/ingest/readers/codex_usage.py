"""The tokens of a Codex rollout, from its running totals and its records of single requests."""

from autopilot.ingest.model import Run, Usage
from autopilot.ingest.values import Record, count, obj, word

_TOKENS = ("input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens")


class Meter:
    """A request is usually in both. The totals leave out a compaction, and a last request if the run was killed."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.provider: str | None = None
        self.tier: str | None = None  # the one that the thread asks for
        self._total: list[int] | None = None
        self._responses: set[str] = set()
        self._uncounted: list[tuple[list[int], Usage]] = []  # records since the total last moved
        self._unrecorded: list[int] | None = None  # what the total last took in with no record

    def record(self, payload: Record, owner: str, model: str | None, when: int | None) -> None:
        spent, response = _tokens(payload, "usage"), f"{payload.get('response_id') or when} {payload.get('usage')}"
        is_counted, self._unrecorded = spent == self._unrecorded, None
        served = _tier(payload)
        if is_counted and served:
            self.run.usage[-1].tier = served
        if any(spent) and not is_counted and response not in self._responses:
            # Its id is the one that it gets in a longer copy of the log, where a total follows it.
            total = [now + before for now, before in zip(spent, self._total or [0] * len(spent), strict=True)]
            self._uncounted.append((spent, self._usage(owner, total, spent, model, when, served)))
        self._responses.add(response)

    def total(self, event: Record, owner: str, model: str | None, when: int | None) -> None:
        """Totals are repeated, and fall when a session goes on from an earlier point."""
        info = obj(event, "info")
        total, last = _tokens(info, "total_token_usage"), _tokens(info, "last_token_usage")
        if not obj(info, "total_token_usage") or total == self._total:
            return
        if self._total is None:
            # A fork that replays nothing may still start from its parent's total.
            spent = last if len(self.run.shares) > 1 and any(last) else total
        elif total[0] < self._total[0] or total[1] < self._total[1]:
            spent = last
        else:
            spent = [max(0, now - before) for now, before in zip(total, self._total, strict=True)]
        self._total = total
        left, served = spent[:2], _tier(event) or _tier(info)
        for tokens, item in sorted(self._uncounted, key=lambda pair: pair[0][:2] != last[:2]):
            if tokens[0] <= left[0] and tokens[1] <= left[1]:
                left = [left[0] - tokens[0], left[1] - tokens[1]]
                served = item.tier if item.tier != self.tier else served
            else:
                self.run.usage.append(item)
        self._uncounted, self._unrecorded = [], spent if left == spent[:2] else None
        usage = self._usage(owner, total, spent, model, when, served)
        usage.is_total = spent != last
        self.run.usage.append(usage)

    def finish(self) -> None:
        self.run.usage += [item for _, item in self._uncounted]

    def _usage(
        self, owner: str, total: list[int], spent: list[int], model: str | None, when: int | None, served: str | None
    ) -> Usage:
        usage = Usage(f"{owner}{total[:3]}", model, spent[0], spent[1], spent[2], spent[3], time_ns=when)
        usage.tier, usage.provider = served or self.tier, self.provider
        return usage


def _tokens(holder: Record, name: str) -> list[int]:
    stated = obj(holder, name)
    return [count(stated.get(key)) for key in _TOKENS]


def _tier(holder: Record) -> str | None:
    return word(holder.get("service_tier") or obj(holder, "usage").get("service_tier"))
