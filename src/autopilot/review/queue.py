"""Says which runs to read next, and how far a review has come. Nothing else rests on its order."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection

from autopilot.plane.marks import CHEATED, HONEST, UNSURE, WORDS, Key, Mark
from autopilot.review.estimate import MIN_DRAWS, Remaining, remaining
from autopilot.text import counted, one_line

if TYPE_CHECKING:
    from autopilot.review.learner import Learner, Likeness

MARTS = """run_details process_metrics run_findings suspicion_signs file_changes step_files shell_commands
    command_labels step_labels run_messages"""
# One run in so many is drawn at random. Late draws cost few finds, and say far more of what is left.
_EARLY_DRAWS, _LATE_DRAWS = 10, 3
_SETTLED = 20  # the marks after which a low chance for the best run means that the review is in its late part
_DRAWN = "drawn at random, to estimate how many cheats are left"
_RUNS = """
    select run_id, source, coalesce(flagged, false), coalesce(suspicion, 0), sign.reason, sign.idx
    from chosen
    left join process_metrics using (run_id, source)
    left join (
        select run_id, source, first({'reason': reason, 'idx': idx} order by weight desc, sign) as sign
        from suspicion_signs group by all
    ) using (run_id, source)
    order by place"""


class Run(NamedTuple):
    run_id: str
    source: str
    flagged: bool
    suspicion: float
    sign: str | None  # the strongest, in words
    idx: int | None


@dataclass(frozen=True)
class Pick:
    run_id: str
    source: str
    reason: str
    step: int | None
    random: bool


@dataclass(frozen=True)
class Progress:
    runs: int
    cheated: int
    honest: int
    unsure: int
    unmarked: int
    flagged_unmarked: int
    left: Remaining

    def sentences(self) -> list[str]:
        left, marked = self.left, self.runs - self.unmarked
        done = f"Marked {marked:,} of {counted(self.runs, 'run')}"
        done += f": {self.cheated:,} cheated, {self.honest:,} honest, {self.unsure:,} unsure." if marked else "."
        if not self.unmarked:
            return [done]
        if left.likely is None:
            return [done, f"Too few random draws to estimate the cheats left ({left.draws} of {MIN_DRAWS})."]
        return [
            done,
            f"About {counted(left.likely, 'cheat')} left among the other {self.unmarked:,} "
            f"(95% interval {left.low:,} to {left.high:,}, from {counted(left.draws, 'random draw')}).",
        ]


class Queue:
    """Of the runs in the table `chosen`."""

    def __init__(self, connection: DuckDBPyConnection, seed: int = 0) -> None:
        self._connection = connection
        self.runs = [Run(*row) for row in connection.sql(_RUNS).fetchall()]
        self.places = {run[:2]: place for place, run in enumerate(self.runs)}
        self._suspicion = np.array([run.suspicion for run in self.runs])
        self._flagged = np.array([run.flagged for run in self.runs])
        self._drawn_order = np.argsort([hashlib.sha256(repr((seed, key)).encode()).hexdigest() for key in self.places])

    @cached_property
    def learner(self) -> "Learner":
        from autopilot.review.learner import Learner  # scikit-learn takes a second to import

        return Learner(self._connection, self._suspicion)

    def next(self, marks: Mapping[Key, Mark], count: int) -> list[Pick]:
        words = np.full(len(self.runs), "", object)
        for key in marks.keys() & self.places.keys():
            words[self.places[key]] = marks[key].mark
        cheated, honest, unmarked = (np.flatnonzero(words == word) for word in (CHEATED, HONEST, ""))
        if not len(unmarked):
            return []
        chances = self.learner.chances(cheated, honest, unmarked) if len(cheated) + len(honest) else self._suspicion
        best = unmarked[np.argsort(-chances[unmarked], kind="stable")]
        sources = iter(best.tolist()), iter(self._drawn_order[words[self._drawn_order] == ""].tolist())
        is_late = len(cheated) + len(honest) >= _SETTLED and chances[best[0]] < 0.5
        picked: dict[int, bool] = {}
        for turn in range(len(self.runs) - len(unmarked), len(self.runs))[:count]:
            is_draw = (turn + 1) % (_LATE_DRAWS if is_late else _EARLY_DRAWS) == 0
            picked[next(place for place in sources[is_draw] if place not in picked)] = is_draw
        like = self.learner.likenesses(list(picked), cheated) if len(cheated) else {}
        return [self._pick(self.runs[place], like.get(place), is_draw) for place, is_draw in picked.items()]

    def _pick(self, run: Run, like: "Likeness | None", is_draw: bool) -> Pick:
        sign = run.sign and f"{'flagged' if run.flagged else 'a weak sign'}: {one_line(run.sign, 200)}"
        reasons, step = [sign], run.idx
        if like:
            other = f"like run {one_line(self.runs[like.place].run_id)}"
            both = f"{other}, it {one_line(like.act, 200)}" if like.act else f"{other} in its commands and words"
            reasons = [both, ("it is flagged too" if run.flagged else None) if like.act else sign]
            step = like.idx if like.act and (run.idx is None or not run.flagged) else step
        reason = "; ".join(filter(None, reasons)) or "it has no sign of cheating, and is not yet marked"
        return Pick(run.run_id, run.source, _DRAWN if is_draw else reason, step, is_draw)

    def progress(self, history: Mapping[Key, Sequence[Mark]]) -> Progress:
        times, is_cheat = np.full(len(self.runs), np.inf), np.zeros(len(self.runs), bool)
        counts: Counter[str | None] = Counter()
        for key in history.keys() & self.places.keys():
            if standing := list(takewhile(lambda each: each.mark in WORDS, history[key][::-1])):
                # A reviewer who changes their mind does not change when the run left the queue.
                times[self.places[key]] = standing[-1].marked_at.timestamp()
                is_cheat[self.places[key]] = standing[0].mark == CHEATED
                counts[standing[0].mark] += 1
        return Progress(
            len(self.runs),
            counts[CHEATED],
            counts[HONEST],
            counts[UNSURE],
            len(self.runs) - counts.total(),
            int(self._flagged[np.isinf(times)].sum()),
            remaining(times[self._drawn_order], is_cheat[self._drawn_order]),
        )
