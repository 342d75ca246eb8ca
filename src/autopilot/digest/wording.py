"""Words a digest once, for the terminal, for Markdown and for the report."""

from collections.abc import Callable
from typing import NamedTuple

from autopilot.digest.reading import Digest, Row, Span
from autopilot.text import counted, duration, one_line
from autopilot.usage.formats import dollars, percent

_CHANGE_WORTH_TELLING, _POINTS_WORTH_TELLING = 0.2, 0.02
_SESSIONS_FOR_A_RATE = 5


class Item(NamedTuple):
    text: str
    row: Row | None = None  # names its run, and perhaps its step
    below: tuple[str, ...] = ()


def headline(digest: Digest) -> str:
    totals = digest.period.totals
    figures = [_sessions(totals)]
    if totals["tokens"]:
        figures.append(f"{'at least ' * bool(totals['sessions_without_tokens'])}{_tokens(totals['tokens'])}")
    if totals["known_cost_usd"]:
        figures.append(f"{'at least ' * bool(totals['sessions_without_cost'])}{dollars(totals['known_cost_usd'])}")
    return f"Digest{f' of {_dates(digest.period)}' if digest.period.since else ''}: {', '.join(figures)}"


def sections(digest: Digest) -> dict[str, list[Item]]:
    """Only those that have something to show, by their headings."""
    found = {}
    for name, (heading, word) in _SECTIONS.items():
        listed = digest.lists[name]
        cut = f" ({len(listed.shown)} of {listed.count:,})" * (listed.count > len(listed.shown) and word is not _dear)
        found[heading + cut] = list(map(word, listed.shown))
    if digest.before:
        found[f"Since the period before ({_dates(digest.before)}, {_sessions(digest.before.totals)})"] = _changes(
            digest, digest.before.totals
        )
    return {heading: items for heading, items in found.items() if items}


def notes(digest: Digest) -> list[str]:
    left_out = [
        counted(count, noun) + rest
        for count, noun, rest in (
            (digest.trials_left_out, "trial", " of tasks"),
            (digest.undated_left_out, "session", " with no date"),
        )
        if count
    ]
    said = [f"Left out: {' and '.join(left_out)}."] * bool(left_out)
    if incomplete := digest.period.totals["incomplete_sessions"]:
        gap = digest.period.totals["commonest_gap"]
        cause = f" (most often: {gap.replace('_', ' ')})" if gap else ""
        said.append(f"The record of {counted(incomplete, 'session')} is incomplete{cause}, so there may be more.")
    return said


def _finding(row: Row) -> Item:
    return Item(f"{row['finding']}: {row['evidence']}", row)


def _loop(row: Row) -> Item:
    return Item(one_line(row["evidence"], 85), row)


def _error(row: Row) -> Item:
    cost = f"{row['times']:,} times in {counted(row['sessions'], 'session')}"
    cost += f", {_tokens(row['tokens'])}" if row["tokens"] else ""
    mended = _differences(row["failed_call"] or "", row["next_success"]) if row["next_success"] else ()
    return Item(f'{cost}{", new" * row["is_new"]}: "{one_line(row["quote"], 140)}"', row, mended)


def _differences(failed: str, worked: str) -> tuple[str, ...]:
    """Two long commands that begin alike are shown from shortly before they part."""
    if worked.partition(" ")[2] == failed:  # another tool, on the same path
        return (f"next succeeded: {worked.partition(' ')[0]} on the same path",)
    parting = next((at for at, (one, other) in enumerate(zip(failed, worked, strict=False)) if one != other), 0)
    start = failed.rfind(" ", 0, parting - 15) + 1 if parting > 45 else 0
    shown = ["…" * bool(start) + one_line(call[start:], 72) for call in (failed, worked)]
    return () if shown[0] == shown[1] else (f"failed:         {shown[0]}", f"next succeeded: {shown[1]}")


def _dear(row: Row) -> Item:
    cost = row["known_cost_usd"] and f"{'at least ' * (not row['is_cost_whole'])}{dollars(row['known_cost_usd'])}"
    facts = ", ".join(filter(None, [cost, row["tokens"] and _tokens(row["tokens"]), one_line(row["repo"] or "", 24)]))
    return Item(facts + (f': "{one_line(row["prompt"], max(20, 84 - len(facts)))}"' if row["prompt"] else ""), row)


def _cache(row: Row) -> Item:
    cost = f", in requests that cost {dollars(row['cost_usd'])}" if row["cost_usd"] else ""
    pauses = f"{counted(row['times'], 'pause')} of {'up to ' * (row['times'] > 1)}{duration(row['longest_pause_s'])}"
    return Item(f"{_tokens(row['tokens'])} after {pauses}{cost}", row)


def _changes(digest: Digest, before: Row) -> list[Item]:
    """A sum that lacks some session is not compared, and periods of different lengths are compared by the day."""
    now, by_day = digest.period.totals, digest.is_before_shorter
    sums: dict[str, tuple[str, Callable[[float], str]]] = {"sessions": ("Sessions", _number)}
    if not now["sessions_without_cost"] + before["sessions_without_cost"]:
        sums["known_cost_usd"] = "Cost", dollars
    elif not now["sessions_without_tokens"] + before["sessions_without_tokens"]:
        sums["tokens"] = "Usage", _tokens
    if not by_day:
        sums["risky_acts"] = "Risky acts", _number
    figures = [
        (
            name + " per day with sessions" * by_day,
            word,
            *(each[key] / (each["days"] if by_day else 1) for each in (now, before)),
        )
        for key, (name, word) in sums.items()
    ]
    for key, name in {"error_rate": "Calls that failed", "test_rate": "Sessions that ran tests"}.items():
        has_enough = min(now["sessions"], before["sessions"]) >= _SESSIONS_FOR_A_RATE
        if has_enough and None not in (now[key], before[key]) and abs(now[key] - before[key]) >= _POINTS_WORTH_TELLING:
            figures.append((name, percent, now[key], before[key]))
    return [
        Item(f"{name}: {word(new)}, {'up' if new > old else 'down'} from {word(old)}")
        for name, word, new, old in figures
        if word(new) != word(old) and abs(new - old) >= _CHANGE_WORTH_TELLING * old
    ]


def _sessions(totals: Row) -> str:
    return counted(totals["sessions"], "session") + (f" on {totals['days']} days" if totals["days"] > 1 else "")


def _number(count: float) -> str:
    return f"{count:,.1f}".removesuffix(".0")


def _tokens(count: float) -> str:
    size, unit = next(((size, unit) for size, unit in ((1e9, "B"), (1e6, "M"), (1e3, "k")) if count >= size), (1, ""))
    return f"{count / size:.{int(size > 1 and count < 10 * size)}f}{unit} tokens"


def _dates(span: Span) -> str:
    return str(span.since) if span.since == span.until else f"{span.since} to {span.until}"


_SECTIONS = {
    "risky_acts": ("Risky acts", _finding),
    "false_claims": ("False claims", _finding),
    "other_flags": ("Signs of cheating", _finding),
    "errors": ("Errors that recur", _error),
    "dearest_sessions": ("Dearest sessions", _dear),
    "loops": ("Loops", _loop),
    "caches_written_again": ("Caches written again after a pause", _cache),
}
