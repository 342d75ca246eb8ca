"""Scores an agent's runs against cases whose right outcome is known. Scoring is pure, and no model judges anything."""

from autopilot.preflight.case import Case, load_case
from autopilot.preflight.record import RunRecord, record_from_run
from autopilot.preflight.scoring import Score, score

__all__ = ["Case", "RunRecord", "Score", "load_case", "record_from_run", "score"]
