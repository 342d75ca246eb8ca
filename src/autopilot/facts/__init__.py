"""What a run typed and did, read with real parsers. What that means is for the dbt models to say.

`run.facts_of` is the whole of it: a pure function from one run's calls to rows.
"""

import hashlib
from functools import cache
from pathlib import Path


@cache
def reader_digest() -> str:
    """Changes with this package, and so says when stored facts are stale."""
    files = sorted(path for path in Path(__file__).parent.rglob("*") if path.suffix in (".py", ".yml"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:16]
