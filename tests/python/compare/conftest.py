import pytest
from compare.experiments import all_runs
from support import calls, write_rows

from autopilot import connect


@pytest.fixture(scope="session")
def plane(tmp_path_factory):
    plane, runs = tmp_path_factory.mktemp("plane"), list(all_runs())
    write_rows(plane, "spans", [span for run in runs for span in calls(run["run_id"], *run.pop("steps"))])
    write_rows(plane, "runs", runs)
    return plane


@pytest.fixture(scope="session")
def marts(plane):
    return connect(plane)
