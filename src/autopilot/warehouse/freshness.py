"""Decides what is stale: whether a warehouse was built from what is there now, and if not, which models differ.

Which *runs* have changed is for the models in models/incremental to say, since plain dbt needs that too.
"""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from autopilot.facts import reader_digest
from autopilot.plane.location import MARKS, TABLES, table_files
from autopilot.plane.rules import rule_files
from autopilot.warehouse.program import RULES, Program
from autopilot.warehouse.project import Project
from autopilot.warehouse.store import Commit, Inputs, Warehouse


def inputs_of(plane: Path, project: Project) -> Inputs:
    return Inputs(
        plane=listing_digest(plane),
        marks=listing_digest(plane, [MARKS]),
        rules=rules_digest(plane),
        project=project.digest,
    )


def fresh_commit(warehouse: Warehouse, project: Project, *, with_marks: bool = True) -> Commit | None:
    """Every query asks."""
    if not (commit := warehouse.latest()):
        return None
    now = inputs_of(warehouse.plane, project)
    now["marks"] = now["marks"] if with_marks else commit["inputs"]["marks"]
    return commit if commit["inputs"] == now else None


def model_digests(program: Program, plane: Path) -> dict[str, str]:
    """For each by_run model, what it does to its stored parents: its SQL, that between them, and the rules they name.

    Faulty rules are refused here.
    """
    rules: list[Any] = []
    if files := _rule_texts(plane):
        from autopilot.rules.file import rules_in

        findings = [name.removeprefix("finding_") for name in program if name.startswith("finding_")]
        rules = rules_in(str(plane), files, sorted(findings))
    digests: dict[str, str] = {}
    for name, step in program.items():
        own = [rule for rule in rules if f"'{rule.rule}'" in step["sql"]] if RULES in step["parents"] else []
        between = [digests[each] for each in step["parents"] if each != RULES and program[each]["keep"] != "by_run"]
        digests[name] = _digest([step["sql"], own, between, step["path"].endswith(".py") and reader_digest()])
    return {name: digests[name] for name, step in program.items() if step["keep"] == "by_run"}


def with_descendants(program: Program, edited: Sequence[str]) -> list[str]:
    """The by_run models whose rows may differ."""
    stale = set(edited)
    for name, step in program.items():
        stale |= {name} if stale.intersection(step["parents"]) else set()
    return [name for name, step in program.items() if name in stale and step["keep"] == "by_run"]


def rules_digest(plane: Path) -> str:
    return _digest(_rule_texts(plane))


def _rule_texts(plane: Path) -> list[tuple[str, bytes]]:
    return [(path.name, path.read_bytes()) for path in rule_files(plane)]


def listing_digest(plane: Path, tables: Sequence[str] = TABLES) -> str:
    files = []
    for table in tables:
        for path in table_files(plane, table):
            with suppress(FileNotFoundError):  # an ingest has just replaced it
                status = path.stat()
                files.append((table, path.parent.name, path.name, status.st_size, status.st_mtime_ns))
    return _digest(files)


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]
