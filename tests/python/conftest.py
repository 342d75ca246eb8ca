import os

import pytest
from support import CORPUS

from autopilot.warehouse.build import build


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    """No test sees the developer's own plane, and all of them share one parse of the dbt project."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("AUTOPILOT_", "FLIGHTDECK_", "DBT_"))]:
            if name != "AUTOPILOT_CORPUS":
                patch.delenv(name)
        patch.setenv("AUTOPILOT_PARSE_CACHE", str(tmp_path_factory.mktemp("parse") / "project.msgpack"))
        yield


@pytest.fixture(scope="session")
def corpus_plane(tmp_path_factory):
    from autopilot.ingest import ingest

    plane = tmp_path_factory.mktemp("corpus")
    ingest([CORPUS], plane)
    build(plane)
    return plane
