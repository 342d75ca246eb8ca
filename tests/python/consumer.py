"""A copy of examples/consumer, run by plain dbt."""

import shutil
from tempfile import TemporaryDirectory

import duckdb
import pytest
from support import ROOT, program

from autopilot import connect

MARTS = sorted(path.stem for path in (ROOT / "models/marts").glob("*.sql"))


class Consumer:
    def __init__(self, folder, plane):
        self.plane = plane
        made_by_dbt = shutil.ignore_patterns("dbt_packages", "target", "logs", "*.duckdb", "package-lock.yml")
        self.folder = shutil.copytree(ROOT / "examples/consumer", folder, ignore=made_by_dbt)
        self.write("packages.yml", (folder / "packages.yml").read_text().replace("../..", str(ROOT)))
        self.write("blocked/autopilot.py", "raise ImportError('it is not installed')")
        self.ok("deps")

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def dbt(self, *arguments, **env):
        usual = {"AUTOPILOT_DATA": self.plane, "TZ": "Asia/Tokyo"}
        return program("dbt", *arguments, env=usual | env, cwd=self.folder)

    def ok(self, *arguments, **env):
        done = self.dbt(*arguments, "--warn-error", **env)
        assert done.returncode == 0 and "WARNING" not in done.stdout, done.stdout[-3000:]
        return done.stdout

    def rows(self, sql):
        with duckdb.connect(self.folder / "analytics.duckdb", read_only=True) as connection:
            return connection.sql(sql).fetchall()

    def marts(self):
        with duckdb.connect(self.folder / "analytics.duckdb", read_only=True) as connection:
            return contents(connection)


def contents(connection):
    """Each mart's columns, types and rows."""
    marts = {name: connection.sql(f"from main.{name}") for name in MARTS}
    return {
        name: (mart.columns, list(map(str, mart.types)), sorted(map(repr, mart.fetchall())))
        for name, mart in marts.items()
    }


def contents_by_cli(plane):
    """What the command line makes of a plane from nothing, with the example's own models."""
    with TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTOPILOT_WAREHOUSE", folder)
        patch.setenv("AUTOPILOT_MODELS", str(ROOT / "examples/consumer/models"))
        with connect(plane) as connection:
            return contents(connection)
