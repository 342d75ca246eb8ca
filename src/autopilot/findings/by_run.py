"""Reads each run's findings, for `scan` and the hook."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

_FINDINGS = """
    select run_id, finding, finding_kind, found.severity, idx, evidence, flags
    from run_findings as found join catalogue on kind = 'finding' and name = finding
    order by flags desc, list_position(['high', 'medium', 'low', 'info'], found.severity), idx, finding, evidence"""


@dataclass(frozen=True)
class Finding:
    finding: str
    kind: str  # `integrity`, `risk` or `process`
    severity: str
    idx: int | None  # the step, from 0
    evidence: str | None
    flags: bool


def findings_by_run(connection: DuckDBPyConnection) -> dict[str, list[Finding]]:
    findings: dict[str, list[Finding]] = {}
    for key, *found in connection.sql(_FINDINGS).fetchall():
        findings.setdefault(key, []).append(Finding(*found))
    return findings
