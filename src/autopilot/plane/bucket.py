"""A plane in a bucket is read through a mirror: a plane in the user's cache that has the same tables and rules."""

import hashlib
import json
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from autopilot.errors import InputError
from autopilot.plane.lock import locked
from autopilot.plane.rules import RULES_NAME, rule_files
from autopilot.text import one_line

FORMAT = 1
_TRIES = 4
_DOWNLOADS = 8
# What `table_files` finds in a table's folder. Anyone may have named an object, and no such name leaves that folder.
_TABLE_FILE = re.compile(r"dt=[^/\0]*/[^._/\0][^/\0]*\.parquet")


class Object(NamedTuple):
    size: int
    version: str


Listing = dict[str, Object]  # by path in the plane


class Bucket:
    """The folder of a bucket that a URI names."""

    def __init__(self, uri: str) -> None:
        scheme, _, self.root = uri.rstrip("/").partition("://")
        self.uri = uri.rstrip("/")
        self.extra, package = ("s3", "s3fs") if scheme.lower().startswith("s3") else ("gcs", "gcsfs")
        if not re.fullmatch(r"\w[\w.-]*(/[^/]+)*", self.root):  # not quoted, as it may hold a password
            raise InputError(f"Name a plane in a bucket as {scheme}://BUCKET/FOLDER, with no credentials in it.")
        if not find_spec(package):
            raise InputError(f"{uri} needs the `{self.extra}` extra: pip install '.[{self.extra}]' in the checkout.")
        import fsspec

        with self._explained():
            self.files: Any = fsspec.filesystem(self.extra, skip_instance_cache=True, use_listings_cache=False)

    def listing(self, tables: Sequence[str]) -> Listing:
        """Tables are listed in order. `runs` is uploaded last and listed first, so no run is seen without its calls."""
        with self._explained():
            top = {
                entry["name"].removeprefix(f"{self.root}/"): entry for entry in self.files.ls(self.root, detail=True)
            }
            found = {name: entry for name, entry in top.items() if RULES_NAME.fullmatch(name)}
            for table in tables:
                folder = f"{self.root}/{table}/"
                for key, entry in self.files.find(folder, detail=True).items():
                    if key.startswith(folder) and _TABLE_FILE.fullmatch(name := key.removeprefix(folder)):
                        found[f"{table}/{name}"] = entry
        return {
            name: Object(entry["size"], _version(entry)) for name, entry in found.items() if entry["type"] == "file"
        }

    def download(self, name: str, target: Path) -> None:
        """Leaves no `target` if the object has gone."""
        partial = target.with_suffix(".part")
        with self._explained(name), suppress(FileNotFoundError):
            self.files.get_file(f"{self.root}/{name}", str(partial))
            partial.replace(target)

    @contextmanager
    def _explained(self, name: str = "") -> Iterator[None]:
        try:
            yield
        except FileNotFoundError as error:
            raise InputError(f"{self.uri}: no such bucket, or no such folder in it.") from error
        except Exception as error:  # the SDKs' errors have no base in common
            cause = one_line(str(error) or type(error).__name__, 300).rstrip(".")
            sdk = "AWS" if self.extra == "s3" else "Google Cloud"
            remedy = f"Check the network, and that your {sdk} credentials may list and read it"
            raise InputError(f"{self.uri}/{name} could not be read: {cause}. {remedy}.") from error


def mirror(uri: str, tables: Sequence[str], cache: Path) -> Path:
    """Make the mirror equal to the bucket, or fail: what an earlier command left there is never an answer."""
    bucket = Bucket(uri)
    digest = hashlib.sha256(os.fsencode(f"{bucket.extra} {bucket.root} {bool(tables)}")).hexdigest()[:16]
    plane = cache / f"{bucket.root.partition('/')[0]}-{digest}"
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)  # the bucket's own access rules end here
    plane.mkdir(exist_ok=True)
    with locked(plane):
        held, listing = _held(plane), bucket.listing(tables)
        for _ in range(_TRIES):
            rules = sorted(filter(RULES_NAME.fullmatch, listing))
            if len(rules) > 1:  # on some disks, the mirror would keep only one of them
                raise InputError(f"{uri}: {' and '.join(rules)} are each a file of rules. Keep one.")
            if tables and listing.keys() <= {*rules}:
                raise InputError(f"{uri}: no data plane there. Name the folder that holds {tables[0]}/dt=…/*.parquet.")
            wanted = {name: _staged(plane, name, entry) for name, entry in listing.items() if held.get(name) != entry}
            _download(bucket, {name: staged for name, staged in wanted.items() if not staged.exists()})
            # Files that were added meanwhile can wait. One that changed or went may have handed its rows to them.
            before, listing = listing, listing if listing == held else bucket.listing(tables)
            moved = [name for name, entry in before.items() if listing.get(name) != entry]
            moved += [name for name, staged in wanted.items() if _size(staged) != before[name].size]
            if not moved:
                _apply(plane, tables, before, wanted)
                return plane
            for name in wanted.keys() & moved:
                wanted[name].unlink(missing_ok=True)
    raise InputError(f"{bucket.uri}/{moved[0]} kept changing while it was read. Try again when the upload has ended.")


def _download(bucket: Bucket, targets: dict[str, Path]) -> None:
    if targets:
        print(f"Downloading {len(targets):,} file{'s' * (len(targets) != 1)} from {bucket.uri}", file=sys.stderr)
        next(iter(targets.values())).parent.mkdir(exist_ok=True)
        with ThreadPoolExecutor(_DOWNLOADS) as pool:
            list(pool.map(bucket.download, targets, targets.values()))


def _apply(plane: Path, tables: Sequence[str], listing: Listing, staged: dict[str, Path]) -> None:
    """The record never names a file that is about to change, so the next command mends an interrupted change."""
    _record(plane, {name: entry for name, entry in listing.items() if name not in staged})
    for path in [
        *rule_files(plane),
        *(path for table in tables for path in plane.glob(f"{table}/*/*")),
    ]:
        if path.relative_to(plane).as_posix() not in listing:
            path.unlink(missing_ok=True)
    for name, path in staged.items():
        (plane / name).parent.mkdir(parents=True, exist_ok=True)
        path.replace(plane / name)
    _record(plane, listing)
    shutil.rmtree(plane / "_downloads", ignore_errors=True)


def _held(plane: Path) -> Listing:
    with suppress(FileNotFoundError, ValueError):
        record = json.loads((plane / "_mirror.json").read_bytes())
        if record["format"] == FORMAT:
            return {name: Object(*entry) for name, entry in record["files"].items() if _size(plane / name) == entry[0]}
    return {}


def _record(plane: Path, listing: Listing) -> None:
    (plane / "_mirror.json").write_text(json.dumps({"format": FORMAT, "files": listing}))


def _staged(plane: Path, name: str, entry: Object) -> Path:
    """Named for the object's version, so that a command can go on where an interrupted one stopped."""
    return plane / "_downloads" / hashlib.sha256(repr((name, entry)).encode()).hexdigest()


def _version(entry: dict[str, Any]) -> str:
    return str(entry.get("ETag") or entry.get("generation") or entry.get("LastModified"))


def _size(path: Path) -> int | None:
    return path.stat().st_size if path.exists() else None
