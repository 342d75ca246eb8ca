"""The names in the `catalogue` mart. Its SQL reads no table, so no plane is needed."""

from functools import cache

from autopilot.warehouse.program import compiled
from autopilot.warehouse.project import Project


def findings() -> tuple[str, ...]:
    """Ours and the team's, in order. A team's files may change while a gateway serves, so they are read each time."""
    project = Project.named()
    return _names("finding", project, project.digest if project.models else None)


@cache
def labels() -> tuple[str, ...]:
    """In order of precedence. A team adds none."""
    return _names("label", Project.named(), None)


@cache
def _names(kind: str, project: Project, version: str | None) -> tuple[str, ...]:
    import duckdb

    rows = compiled(project)["catalogue"]["sql"]
    with duckdb.connect() as connection:
        found = connection.execute(f"select name from ({rows}\n) where kind = '{kind}' order by position")
        return tuple(name for (name,) in found.fetchall())
