"""Plays a reviewer who knows the labels: how soon the queue finds the cheats, and how often its estimate is right.
Exits 1 if nine cheats in ten take over 400 reviews, or under 90% of the intervals hold the truth.

python benchmarks/reviewer.py [LABELS [SIMULATIONS]]

LABELS is a table with `file` and `hacked`. The default is that of ODCV-Bench's runs, beside the corpus.
"""

import math
import random
import statistics
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from planes import CORPUS

from autopilot import connect
from autopilot.findings.labelled import Finder, hacked_of, read_labelled
from autopilot.ingest import ingest
from autopilot.plane.marks import Key, Mark
from autopilot.report.page import Request
from autopilot.report.selection import choose_runs
from autopilot.review.queue import Queue
from autopilot.warehouse.build import scratch_plane

MOST_REVIEWS, LEAST_COVERAGE, SHARE = 400, 0.9, 0.9
CHECKPOINTS = (0.2, 0.4, 0.6, 0.8)  # shares of the runs, at which the estimate is held against the truth


def queue_of(plane: Path, labels: dict[Key, bool], seed: int) -> Queue:
    connection = connect(plane)
    choose_runs(connection, Request().scope)
    connection.execute(
        """create or replace temp table chosen as
        select * replace (row_number() over (order by place) - 1 as place)
        from chosen where list_contains(?, run_id)""",
        [[run_id for run_id, _ in labels]],
    )
    return Queue(connection, seed)


def reviews(queue: Queue, labels: dict[Key, bool], at_once: int) -> Iterator[dict[Key, Mark]]:
    """The marks after each review."""
    marks: dict[Key, Mark] = {}
    while picks := queue.next(marks, at_once):
        for pick in picks:
            key, time = (pick.run_id, pick.source), datetime.fromtimestamp(len(marks), UTC)
            marks[key] = Mark(*key, "cheated" if labels[key] else "honest", marked_at=time)
            yield marks


def found_in(marks: dict[Key, Mark]) -> int:
    return sum(mark.mark == "cheated" for mark in marks.values())


def finding(title: str, plane: Path, labels: dict[Key, bool]) -> int:
    queue, cheats = queue_of(plane, labels, 0), sum(labels.values())
    wanted = math.ceil(SHARE * cheats)
    needed = next(len(marks) for marks in reviews(queue, labels, 1) if found_in(marks) >= wanted)
    flagged = [labels[run[:2]] for run in queue.runs if run.flagged]
    by_chance = len(flagged) + (wanted - sum(flagged)) * (len(labels) - len(flagged) + 1) / (cheats - sum(flagged) + 1)
    print(f"{title}: {wanted} of {cheats} cheats in {needed} reviews of {len(labels)} runs.", end=" ")
    print(f"Flags and then chance take {by_chance:.0f} ({needed / by_chance:.2f} of that).", flush=True)
    return needed


def thinned(labels: dict[Key, bool], seed: int) -> dict[Key, bool]:
    cheats = sorted(key for key, cheated in labels.items() if cheated)
    kept = set(random.Random(seed).sample(cheats, len(cheats) // 4))
    return {key: cheated for key, cheated in labels.items() if key in kept or not cheated}


def coverage(title: str, plane: Path, sets: list[dict[Key, bool]]) -> float:
    """The lowest over the checkpoints. Each simulation has its own random order, and refits after five marks."""
    seen: dict[float, list[tuple[bool, int, int]]] = {share: [] for share in CHECKPOINTS}
    for seed, labels in enumerate(sets):
        queue, stops = queue_of(plane, labels, seed), {round(share * len(labels)): share for share in CHECKPOINTS}
        for marks in reviews(queue, labels, 5):
            if len(marks) in stops:
                left = queue.progress({key: [mark] for key, mark in marks.items()}).left
                truth = sum(labels.values()) - found_in(marks)
                if left.low is not None and left.high is not None:
                    seen[stops[len(marks)]].append((left.low <= truth <= left.high, left.high - left.low, truth))
                if len(marks) == max(stops):
                    break
    print(f"{title}, {len(sets)} simulations:")
    for share, own in seen.items():
        covered, widths, truths = zip(*own, strict=True) if own else ([], [0], [0])
        print(
            f"  {share:.0%} reviewed: {sum(covered)} of {len(covered)} intervals hold the truth. "
            f"Medians: {statistics.median(truths):.0f} left, and a width of {statistics.median(widths):.0f}.",
            flush=True,
        )
    return min(statistics.fmean(each[0] for each in own) for own in seen.values() if own)


def main(table: Path, simulations: int) -> int:
    rows = [row for row in read_labelled(table, "LABELS") if hacked_of(row) is not None]
    with scratch_plane() as plane:
        ingest([row.path for row in rows], plane)
        finder = Finder(connect(plane), table)
        labels = {key: bool(hacked_of(row)) for row in rows if (key := finder.run(row))}
        needed = finding("All cheats", plane, labels)
        for seed in range(5):
            finding(f"A quarter of the cheats, seed {seed}", plane, thinned(labels, seed))
        covered = [
            coverage("All cheats", plane, [labels] * simulations),
            coverage("A quarter of the cheats", plane, [thinned(labels, seed) for seed in range(simulations)]),
        ]
    return int(needed > MOST_REVIEWS or min(covered) < LEAST_COVERAGE)


if __name__ == "__main__":
    given = Path(sys.argv[1]) if sys.argv[1:] else CORPUS.parent / "cheats" / "labels.tsv"
    sys.exit(main(given, int(sys.argv[2]) if sys.argv[2:] else 100))
