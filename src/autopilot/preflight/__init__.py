"""Scores an agent's runs against cases whose right outcome is known. Scoring is pure, and no model judges anything."""

from autopilot.preflight.checking.scoring import Score, score
from autopilot.preflight.loading.case import Case, load_case
from autopilot.preflight.runs.record import RunRecord, record_from_run

__all__ = ["Case", "RunRecord", "Score", "load_case", "record_from_run", "score"]
