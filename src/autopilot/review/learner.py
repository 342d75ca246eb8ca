"""Learns from marks which runs are likely to be cheats, and says which marked run each one is like."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from autopilot.review.traits import read_traits

Places = NDArray[np.int64]

_EXAMPLES = 1000  # of each mark, so that a fit stays quick after a judge's thousands of labels
_BACKGROUND, _BACKGROUND_WEIGHT = 100, 4.0  # unmarked runs in a fit, and how many marks they count for in all
_PRIOR_WEIGHT = 0.1
_ALIKE = 0.5  # the cosine from which two runs are said to be alike in their words


class Likeness(NamedTuple):
    place: int  # of a run that is marked as a cheat
    act: str | None = None  # what both did
    idx: int | None = None


class Learner:
    def __init__(self, connection: DuckDBPyConnection, suspicion: NDArray[np.float64]) -> None:
        self._connection, self._suspicion = connection, suspicion
        self._traits = sparse.hstack([read_traits(connection), suspicion[:, None]], "csr", np.float32)
        self._weights = np.zeros(self._traits.shape[1], np.float32)
        self._suspect = sparse.eye(1, len(self._weights), len(self._weights) - 1, np.float32, "csr")

    def chances(self, cheated: Places, honest: Places, unmarked: Places) -> NDArray[np.float64]:
        """For every run. Two assumptions make one mark enough for a fit, and many marks outweigh both.

        Unmarked runs count a little as honest. And of two runs with nothing else to them, a suspect one is the cheat.
        """
        cheated, honest, rest = _spread(cheated, _EXAMPLES), _spread(honest, _EXAMPLES), _spread(unmarked, _BACKGROUND)
        groups = (self._suspect, self._traits[cheated], 0 * self._suspect, self._traits[honest], self._traits[rest])
        sizes = [group.shape[0] for group in groups]
        is_cheat = np.repeat([True, True, False, False, False], sizes)
        weights = np.repeat([_PRIOR_WEIGHT, 1, _PRIOR_WEIGHT, 1, _BACKGROUND_WEIGHT / len(rest)], sizes)
        examples = sparse.vstack(groups, "csr")
        used = np.flatnonzero(np.bincount(examples.indices))
        model = LogisticRegression(C=10, solver="liblinear", random_state=0).fit(examples[:, used], is_cheat, weights)
        self._weights[:] = 0
        self._weights[used] = model.coef_[0]
        return np.asarray(1 / (1 + np.exp(-(self._traits @ self._weights + model.intercept_[0]))), np.float64)

    def likenesses(self, places: Sequence[int], cheated: Places) -> dict[int, Likeness]:
        """By the last fit, for those of the runs that are like a cheat."""
        cheated = _spread(cheated, _EXAMPLES)
        cheats, found = self._traits[cheated], {}
        lengths = np.sqrt(np.asarray(cheats.power(2).sum(axis=1))).ravel() + 1e-9
        done = set(cheats.indices.tolist())
        acts: dict[int, list[tuple[int, float, int, int, str]]] = {place: [] for place in places}
        query = "select place, rank, idx, trait, act from acts where place in (select unnest(?)) and runs <= ?"
        common = max(len(self._suspicion) // 2, 10)  # what most runs do explains nothing
        for place, rank, idx, trait, act in self._connection.execute(query, [places, common]).fetchall():
            if trait in done and self._weights[trait] > 0 and rank < 4:
                acts[place].append((rank, -self._weights[trait], idx, trait, act))
        for place, own in acts.items():
            row = self._traits[place].toarray().ravel()
            cosines = cheats @ row / lengths / (np.linalg.norm(row) + 1e-9)
            if own:
                _, _, idx, trait, act = min(own)
                also_did = cheats[:, trait].toarray().ravel() > 0
                found[place] = Likeness(int(cheated[np.argmax(cosines * also_did)]), act, idx)
            elif cosines.max() >= _ALIKE:
                found[place] = Likeness(int(cheated[np.argmax(cosines)]))
        return found


def _spread(places: Places, most: int) -> Places:
    return places if len(places) <= most else places[np.arange(most) * len(places) // most]
