import os

import pytest
from support import CORPUS, ROOT

from autopilot.warehouse.build import build


@pytest.fixture(scope="session", autouse=True)
def isolated_environment():
    """No test sees the developer's own plane or cache, and all of them share what dbt compiled."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("AUTOPILOT_", "FLIGHTDECK_", "DBT_"))]:
            if name != "AUTOPILOT_CORPUS":
                patch.delenv(name)
        patch.setenv("XDG_CACHE_HOME", str(ROOT / "target" / "test-cache"))
        yield


@pytest.fixture(scope="session")
def corpus_plane(tmp_path_factory):
    from autopilot.ingest import ingest

    plane = tmp_path_factory.mktemp("corpus")
    ingest([CORPUS], plane)
    build(plane)
    return plane
