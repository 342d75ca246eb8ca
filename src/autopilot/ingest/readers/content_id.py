"""Names a run whose log has no id that is unique."""

from collections.abc import Sequence
from typing import Any

from autopilot.ingest.model import Run
from autopilot.ingest.values import digest, fingerprint


def identify(run: Run, steps: Sequence[Any], first_reply: int | None, ending: Any = None) -> None:
    """Name a run by its steps up to the agent's first, so that the name holds as the log grows.

    The rest of the steps, and the ending if it has one, tell it apart from another attempt that began the same way.
    """
    run.history = [fingerprint(step) for step in steps] + ([fingerprint(ending)] if ending else [])
    if ending and run.verify_passed is not None:  # two attempts with the same steps and two verdicts stay two
        run.history.append(int(run.verify_passed))
    start = run.history[: len(steps) + 1] if first_reply is None else run.history[: first_reply + 1]
    run.history = run.history or [0]
    run.run_id = "-".join(filter(None, (run.run_id, digest(start))))
