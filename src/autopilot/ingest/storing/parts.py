"""The stored form of a part: sealed, compressed, and with the keys that relate it to others."""

from typing import NamedTuple

import zstandard
from msgspec import msgpack

from autopilot.ingest.model import Run
from autopilot.ingest.values import digest, digest_bytes, dumps

_DECODER = msgpack.Decoder(Run)


class Packed(NamedTuple):
    slot: str  # reading the same file again replaces the part in the same slot
    links: str  # a JSON list of numbers. Parts with one in common are merged together
    start_ns: int | None
    is_provisional: bool  # its id will change when the agent takes its first step
    body: bytes


def pack(run: Run) -> Packed:
    names = {run.run_id, *run.aliases, *run.absorbs, *run.shares, *([run.trial.run_id] if run.trial else [])}
    links = sorted(int(digest_bytes(name.encode(errors="replace")), 16) >> 1 for name in names)
    run.shares = ["shared"] if run.shares else []  # the links stand for them from here on
    slot = digest(run.run_id, run.source, run.piece, run.log_format)
    is_provisional = bool(run.history) and not run.calls and run.outcome is None
    # The spans of a trace arrive in any order, so that the rest of a cut file may put them in another slot.
    is_provisional |= bool(run.span_parents) and any(gap.kind == "cut_off" for gap in run.gaps)
    plain = msgpack.encode(run)
    _DECODER.decode(plain)  # a value of the wrong type must fail its own file now, and not every later ingest
    return Packed(slot, dumps(links).decode(), run.start_ns, is_provisional, zstandard.compress(plain, 1))


def unpack(body: bytes) -> Run:
    return _DECODER.decode(zstandard.decompress(body))


def repack(run: Run) -> bytes:
    return zstandard.compress(msgpack.encode(run), 1)
