"""Notices a `forget` that was interrupted. Every command asks, so this imports next to nothing.

`forget` lists its runs in `_ingest/forgetting.json` before it changes anything. Digests of the names that it was given
then stay in `_ingest/forgotten.txt`, so that asking again is no error.
"""

import os
import sys
from pathlib import Path

from autopilot.plane.location import forget_journal


def finish_forget(plane: Path) -> None:
    """The caller must hold none of the plane's locks."""
    journal = forget_journal(plane)
    if not os.access(journal, os.F_OK):
        return
    if os.access(journal.parent, os.W_OK):
        from autopilot.ingest.forget import forget

        forget(plane, (), ())
    else:
        print(f"warning: {plane} is read-only, so an interrupted `forget` there cannot be finished.", file=sys.stderr)
