"""Finds a plane's `rules.yml`, as people and their editors name it."""

import re
from pathlib import Path

RULES_NAME = re.compile(r"(?ai)rules(?:\.ya?ml)+(?:\.txt)*")


def rule_files(plane: Path) -> list[Path]:
    """A build refuses more than one."""
    return sorted(path for path in plane.glob("*") if RULES_NAME.fullmatch(path.name) and not path.is_dir())
