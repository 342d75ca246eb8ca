import os
import shutil
import signal

import pytest
from support import CORPUS, ROOT

from autopilot.warehouse.build import build

# Told only to keep quiet, Chromium still looks up its maker's hosts, so no name resolves.
QUIET = [
    "--disable-background-networking",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="session", autouse=True)
def isolated_environment():
    """No test sees the developer's own plane or cache, and all of them share what dbt compiled."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("AUTOPILOT_", "FLIGHTDECK_", "DBT_"))]:
            if name != "AUTOPILOT_CORPUS":
                patch.delenv(name)
        patch.setenv("XDG_CACHE_HOME", str(ROOT / "target" / "test-cache"))
        yield


@pytest.fixture(scope="session", autouse=True)
def interruptible():
    """A background job starts with Ctrl-C ignored, and the programs that tests interrupt would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def corpus_plane(tmp_path_factory):
    from autopilot.ingest import ingest

    plane = tmp_path_factory.mktemp("corpus")
    ingest([CORPUS], plane)
    build(plane)
    return plane


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no `chromium` on the PATH")
    playwright = pytest.importorskip("playwright.sync_api", reason="browser tests need the `dev` extra")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)
