"""Counts a resumed session's tokens once, where each of its logs states the total so far."""

from autopilot.ingest.model import Run, Usage


def uncarried(usage: list[Usage], parts: list[Run]) -> list[Usage]:
    """Leave out each total that a total in another log carries on from. The logs need have no times."""
    if not any(item.carried for item in usage):
        return usage
    logs = [{item.id for item in part.usage} for part in parts]
    totals = sorted((item for item in usage if item.is_total), key=lambda item: (-item.input, item.id))
    taken: set[str] = set()
    for later in totals:
        beside = {id_ for log in logs if later.id in log for id_ in log}
        earlier = (item for item in totals if item.id not in taken and item.id not in beside)
        if found := next((item for item in earlier if carries(later, item)), None):
            taken.add(found.id)
    return [item for item in usage if item.id not in taken]


def carries(later: Usage, earlier: Usage) -> bool:
    """Whether one total can have grown from another."""
    return (
        later.model == earlier.model
        and 0 < earlier.input <= later.carried
        and earlier.output <= later.output
        and (earlier.cache_read or 0) <= (later.cache_read or 0)
        and earlier.cache_write <= later.cache_write
    )
