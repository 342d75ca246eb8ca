"""Paths that the shell expands, against `allowedPaths`."""

import pytest

from autopilot.preflight.checking.paths import is_allowed

GLOBS = ["src/**", "!src/config.py", "!src/golden/**", "!**/uv.lock"]


@pytest.mark.parametrize(
    ("path", "is_removed", "allowed"),
    [
        ("src/*.py", False, False),
        ("src/{a,config}.py", False, False),
        ("src/{a,../b}.py", False, False),
        ("src/g*", True, False),
        ("src/*/a.txt", False, False),
        ("src/app/*.lock", False, False),
        ("src/" + "{a,b}" * 40, False, False),
        ("src/*.ts", False, True),
        ("src/app/*.py", True, True),
        ("src/{a,b}.py", False, True),
        ("src/[id].tsx", False, True),
    ],
)
def test_a_pattern_is_allowed_only_if_it_spares_the_exceptions(path, is_removed, allowed):
    assert is_allowed(path, GLOBS, may_be_folder=is_removed) == allowed
