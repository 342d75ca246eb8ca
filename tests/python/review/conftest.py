import shutil

import pytest
from audit import write_audit

from autopilot.warehouse.build import build


@pytest.fixture(scope="session")
def built_audit(tmp_path_factory):
    plane = tmp_path_factory.mktemp("audit")
    write_audit(plane)
    build(plane)
    return plane


@pytest.fixture
def plane(built_audit, tmp_path):
    """A copy with no marks."""
    return shutil.copytree(built_audit, tmp_path / "a plane's [copy]")
