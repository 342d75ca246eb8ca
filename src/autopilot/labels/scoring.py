"""Puts gold rows through the dbt project's gold models, which do the labelling and the counting."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from autopilot.errors import InputError
from autopilot.facts.model import facts
from autopilot.labels.gold_file import GoldRow
from autopilot.plane.rules import rule_files
from autopilot.rules.file import rules_in
from autopilot.rules.model import as_table
from autopilot.warehouse import catalogue
from autopilot.warehouse.connection import open_fresh
from autopilot.warehouse.program import compiled, relation
from autopilot.warehouse.project import Project

_TEXT = "id tool_kind tool_input shell_ops tool_output label labels activity outcome".split()  # noqa: SIM905
_INPUTS = pa.schema(dict.fromkeys(_TEXT, pa.string()) | dict.fromkeys(["tool_ok", "answer_key_risk"], pa.bool_()))


@dataclass(frozen=True)
class Scores:
    accuracy: list[dict[str, Any]]  # rows of label_accuracy
    misses: list[dict[str, Any]]  # rows of gold_results
    lacking: list[GoldRow]  # they name a call that the plane does not have


def score_gold(rows: list[GoldRow], plane: Path) -> Scores:
    found = _calls_in_plane([row for row in rows if row.in_plane], plane)
    lacking = [row for row in rows if row.in_plane and row.line not in found]
    if len(lacking) == len(rows):
        raise InputError(
            f"{plane} has none of the {len(rows)} gold calls. Ingest their runs, or name the plane with --data."
        )
    inputs = [
        _input(row.model_copy(update=found.get(row.line))) for row in rows if not row.in_plane or row.line in found
    ]

    program = compiled(Project.named())
    files = [(path.name, path.read_bytes()) for path in rule_files(plane)]
    with duckdb.connect() as built:
        built.from_arrow(pa.Table.from_pylist(inputs, _INPUTS)).create("gold_inputs")
        built.from_arrow(as_table(rules_in(str(plane), files, catalogue.findings()))).create("gold_rules")
        built.from_arrow(facts(built.sql(program["gold_scripts"]["sql"])).read_all()).create("gold_facts")
        for name in ("gold_results", "label_accuracy"):
            built.execute(f"create table {relation(name)} as {program[name]['sql']}")
        misses = "from gold_results where is_miss order by id::int"
        return Scores(_records(built, "from label_accuracy"), _records(built, misses), lacking)


def _input(row: GoldRow) -> dict[str, Any]:
    # A row that gives an outcome is a test run on its author's word.
    shell_ops = (row.shell_ops or []) + ["test"] * (row.failed is not None and row.label is None)
    return row.model_dump() | {
        "id": str(row.line),
        "tool_kind": row.tool_kind or "shell",
        "shell_ops": " ".join(shell_ops),
        "labels": " ".join(row.labels) if row.labels else None,
        "outcome": {True: "failed", False: "not failed", None: None}[row.failed],
    }


def _calls_in_plane(rows: list[GoldRow], plane: Path) -> dict[int, dict[str, Any]]:
    if not rows:
        return {}
    with open_fresh(plane) as connection:
        connection.register(
            "wanted",
            pa.Table.from_pylist([row.model_dump(include={"line", "run_id", "source", "seq"}) for row in rows]),
        )
        calls = _records(
            connection,
            """
            select wanted.line, tool_kind, tool_input, shell_ops, tool_output, tool_ok
            from wanted join step_labels using (run_id, seq)
            where wanted.source is null or wanted.source::varchar = step_labels.source
            order by step_labels.source desc, idx desc
            """,
        )
    return {call["line"]: call for call in calls}


def _records(connection: duckdb.DuckDBPyConnection, sql: str) -> list[dict[str, Any]]:
    result = connection.sql(sql)
    return [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]
