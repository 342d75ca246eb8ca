import os
import shutil
import signal

import pytest
from filelock import FileLock
from support import CORPUS, ROOT

from autopilot.ingest import ingest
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


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("slow")


def built_once(factory, name, fill):
    """A plane that all workers share, so no test may change it."""
    top = factory.getbasetemp()
    plane = (top.parent if "PYTEST_XDIST_WORKER" in os.environ else top) / name
    with FileLock(f"{plane}.lock"):
        if not (plane / "_warehouse").exists():
            fill(plane)
            build(plane)
    return plane


@pytest.fixture(scope="session")
def corpus_plane(tmp_path_factory):
    """The whole corpus, in which the two models' runs of Terminal-Bench are the variants of the experiment `tb2`."""

    def fill(plane):
        ingest([CORPUS], plane)
        for folder in (CORPUS / "harbor/tmax-terminal-bench-2").glob("*/"):
            ingest(folder, plane, experiment="tb2", variant=folder.name)

    return built_once(tmp_path_factory, "corpus", fill)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no `chromium` on the PATH")
    playwright = pytest.importorskip("playwright.sync_api", reason="browser tests need the `dev` extra")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)
