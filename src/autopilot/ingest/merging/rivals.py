"""Logs that look like copies of one run, but that a user has labelled differently, are different runs."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping

from autopilot.ingest.labelling.facts import COLUMNS, Facts
from autopilot.ingest.values import digest


def disagree(one: Facts, other: Facts, names: Collection[str] = COLUMNS) -> bool:
    """A fact that only one states is no disagreement, and neither is a tag."""
    return any(one[name] != other[name] for name in names if name in one and name in other)


def has_rivals(parts: Iterable[tuple[Hashable, Facts]]) -> bool:
    """Each part comes with what it has in common with its copies."""
    known: dict[Hashable, Facts] = defaultdict(dict)
    for likeness, facts in parts:
        if disagree(known[likeness], facts):
            return True
        known[likeness] |= facts
    return False


def camps(facts: Mapping[int, Facts], steps: Mapping[int, object]) -> list[tuple[Facts, list[int]]]:
    """Parts whose facts agree, with those facts. One that fits several camps joins one that has the same steps."""
    found: list[tuple[Facts, list[int]]] = []
    stated = {part: {name: own[name] for name in COLUMNS if name in own} for part, own in facts.items()}
    for part in sorted(stated, key=lambda part: (-len(stated[part]), repr(stated[part]))):
        fitting = [camp for camp in found if not disagree(camp[0], stated[part])]
        camp = max(fitting, key=lambda camp: any(steps[other] == steps[part] for other in camp[1]), default=None)
        if camp is None:
            found.append(camp := ({}, []))
        camp[0].update(stated[part])
        camp[1].append(part)
    return found


def suffixes(facts: list[Facts]) -> list[str]:
    """What tells apart runs of one name. A reward counts only if nothing else does, so that regrading renames none."""
    for names in ([name for name in COLUMNS if name != "reward"], COLUMNS):
        found = [f"-{digest([each.get(name) for name in names])[:8]}" for each in facts]
        if len(set(found)) == len(found):
            break
    return found
