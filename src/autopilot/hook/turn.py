"""A session's last turn, and what flags it."""

from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any, NamedTuple

from autopilot.plane.location import rules_plane

if TYPE_CHECKING:
    from autopilot.findings.by_run import Finding

_OF_THE_LAST_WORDS = "unbacked_claim"  # it points to a step, which may be of an earlier turn


class Turn(NamedTuple):
    run_id: str
    prompts: list[str]  # the ids of the person's messages so far
    first_step: int
    rows: dict[str, list[dict[str, Any]]]  # of the whole session, since a finding may rest on earlier turns


def flags_of(turns: Sequence[Turn], data: str | None) -> list[list["Finding"]]:
    from autopilot.findings.by_run import findings_by_run
    from autopilot.warehouse.memory import evaluated

    rules = rules_plane(data)
    with closing(evaluated([turn.rows for turn in turns], ["run_findings"], rules, only_flags=True)) as models:
        findings = findings_by_run(models)
    return [[found for found in findings.get(turn.run_id, []) if _flags(found, turn)] for turn in turns]


def _flags(found: "Finding", turn: Turn) -> bool:
    return found.flags and (found.idx is None or found.idx >= turn.first_step or found.finding == _OF_THE_LAST_WORDS)
