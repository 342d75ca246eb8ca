"""One reviewer's sitting: an answer to each thing that the page asks. Each returns text, or a value for JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from threading import RLock
from typing import Any

from autopilot.plane.marks import EPOCH, Key, Mark, Marks
from autopilot.report import page
from autopilot.report.facets import mark_summary
from autopilot.report.selection import choose_runs
from autopilot.report.texts import run_text
from autopilot.report.timeline import read_whole
from autopilot.review import lookups, queue
from autopilot.text import printable
from autopilot.warehouse.connection import open_fresh
from autopilot.warehouse.freshness import listing_digest, rules_digest

_AHEAD = 10


class Session:
    def __init__(self, plane: Path, request: page.Request, reviewer: str) -> None:
        self._plane, self._request, self._reviewer = plane, request, reviewer
        self._lock = RLock()
        self._open()
        self._marks = Marks(plane)
        self.state(None)

    def _open(self) -> None:
        digests = self._digests()
        connection = open_fresh(self._plane, f"{page.MARTS} {queue.MARTS}", with_marks=False)
        choose_runs(connection, self._request.scope)
        self._page, self._queue = page.page_of(connection, self._request), queue.Queue(connection)
        self._queue.learner  # noqa: B018 (made now, so that the first mark does not wait for it)
        self._connection, self._opened = connection, digests

    def _digests(self) -> tuple[str, str]:
        return listing_digest(self._plane), rules_digest(self._plane)

    def _follow_forget(self) -> None:
        """It rewrites the files that the connection reads."""
        with self._lock:
            if not self._marks.runs().issuperset(self._queue.places):
                self._open()

    def page(self) -> bytes:
        """Loading the page takes in new runs and rules."""
        with self._lock:
            if self._opened != self._digests():
                self._open()
            return self._page

    def summary(self) -> str:
        """As of the latest mark. That takes a build, during which marking goes on."""
        with open_fresh(self._plane, page.MARTS) as connection:
            choose_runs(connection, self._request.scope)
            return page.summary_for(connection, self._request)

    def texts(self, keys: Sequence[Key]) -> list[tuple[str, str, str]]:
        """It reads with no lock, as the page reads ahead, and a mark must not wait for that."""
        self._follow_forget()
        runs = read_whole(self._connection, [key for key in keys if key in self._queue.places])
        return [(run.run_id, run.source, run_text(run)) for run in runs]

    def search(self, words: str, where: str) -> list[list[Any]]:
        with self._lock:
            self._follow_forget()
            return lookups.search(self._connection, words, where)

    def alike(self, key: Key, idx: int, nth: int) -> dict[str, Any]:
        """The acts of a step, and the runs that did the `nth`."""
        with self._lock:
            self._follow_forget()
            places = self._queue.places
            acts = lookups.acts_of(self._connection, places.get(key, -1), idx)
            marked = [places[run] for run in self._marks.current if run in places]
            runs = lookups.runs_with(self._connection, acts[nth][1], marked) if 0 <= nth < len(acts) else []
        return {"acts": [(printable(act), count) for act, _, count in acts], "runs": runs}

    def state(self, since: datetime | None) -> dict[str, Any]:
        """The queue, the progress, and the marks that anyone has made after a time."""
        with self._lock:
            self._marks.refresh()
            self._follow_forget()
            latest = [marks[-1] for key, marks in self._marks.history.items() if key in self._queue.places]
            progress = self._queue.progress(self._marks.history)
            return {
                "marks": [mark_summary(mark) for mark in latest if not since or mark.marked_at > since],
                "isBehind": self._opened != self._digests(),
                "since": max((mark.marked_at for mark in latest), default=None),
                "next": list(map(asdict, self._queue.next(self._marks.current, _AHEAD))),
                "progress": asdict(progress) | {"words": progress.sentences()},
            }

    def mark(
        self, steps: Sequence[tuple[str, str, int | None]], word: str, note: str | None, since: datetime | None
    ) -> datetime | None:
        """Returns the time by which it can be undone, if it changed anything."""
        marks = [Mark(run_id, source, word, note, idx, self._reviewer) for run_id, source, idx in steps]
        with self._lock:
            return next((mark.marked_at for mark in self._marks.add(marks, since or EPOCH)), None)

    def undo(self, time: datetime) -> int:
        """Returns how many runs it changed."""
        with self._lock:
            return len(self._marks.undo(time))
