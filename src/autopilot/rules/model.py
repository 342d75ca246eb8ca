"""The body of the dbt Python model `team_rules`, on either engine."""

import hashlib
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from autopilot.facts import reader_digest
from autopilot.rules.file import Rule, rules_in

_SCHEMA = pa.schema(dict.fromkeys(("position", *Rule._fields), pa.string())).set(0, pa.field("position", pa.int64()))
_AFTER_THE_RUNS = ("findings_off", "dismissed", "warning")  # a change to these recomputes no run


def team_rules(files: Any, catalogue: Any, session: Any) -> Any:
    is_spark = hasattr(files, "mapInArrow")
    found, names = (
        rows.collect() if is_spark else rows.fetchall() for rows in (files, catalogue.select("kind", "name"))
    )
    place = found[0][0].rpartition("/")[0] if found else ""
    contents = [(path.rpartition("/")[2], bytes(content)) for path, content in found]
    rules = rules_in(place, contents, [name for kind, name in names if kind == "finding"])
    digest = repr([reader_digest(), *(rule for rule in rules if rule.rule not in _AFTER_THE_RUNS)])
    table = as_table([*rules, Rule("digest", hashlib.sha256(digest.encode()).hexdigest()[:16])])
    return session.createDataFrame(table) if is_spark else table


def as_table(rules: Sequence[Rule]) -> pa.Table:
    return pa.Table.from_pylist([rule._asdict() | {"position": at} for at, rule in enumerate(rules)], _SCHEMA)
