"""Reads the JSON files that lie beside a trace."""

import glob
import zlib
from functools import lru_cache
from pathlib import Path

from autopilot.ingest.reading.log import Log, Unreadable, open_log
from autopilot.ingest.values import Record


def documents(log: Log, folder: Path, pattern: str) -> list[tuple[Path, Record]]:
    """Each JSON object under a folder whose path matches a glob pattern, gzipped or not. Do not change them."""
    plain = f"{glob.escape(str(folder))}/{pattern}"
    whole = plain if log.beside(plain) else f"{plain}.gz"
    loaded = [(path, _load(path, log.sidecars[whole])) for path in log.beside(whole)]
    return [(path, record) for path, record in loaded if record is not None]


def document(log: Log, path: Path) -> Record:
    """One JSON object, or an empty one if the file is missing or broken."""
    return next((record for _, record in documents(log, path.parent, glob.escape(path.name))), {})


@lru_cache(maxsize=8)  # the traces of one folder share their sidecars
def _load(path: Path, _state: str) -> Record | None:
    try:
        with open_log(path) as log:
            return log.head[0] if log.head else None
    except (Unreadable, OSError, EOFError, RecursionError, zlib.error):
        return None
