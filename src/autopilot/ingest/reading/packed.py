"""Unpacks gzip, zstd and the members of a zip file, a bounded piece at a time."""

import gzip
import io
import re
import zlib
from copy import copy
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import zstandard

DAMAGE = (EOFError, BadZipFile, zlib.error, zstandard.ZstdError)

_ZSTD = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")  # a frame, or a skippable one as pzstd writes first
_ZIP_ZSTD = 93
_STEP = 1 << 10  # of zstd, which unpacks to 32 MB at most


class _Zstd(io.RawIOBase):
    """zstandard's own reader takes a stream that is cut off for one that has ended."""

    def __init__(self, packed: IO[bytes]) -> None:
        self._packed, self._ready = packed, io.BytesIO()
        self._library = zstandard.ZstdDecompressor()
        self._frame = self._library.decompressobj()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (size := self._ready.readinto(buffer)):
            piece = self._frame.unused_data if self._frame.eof else b""
            if not (piece := piece or self._packed.read(_STEP)):
                if self._frame.eof:
                    break
                raise EOFError("the compressed stream ends early")
            if self._frame.eof:
                self._frame = self._library.decompressobj()
            self._ready = io.BytesIO(self._frame.decompress(piece))
        return size


def unpacked(raw: Any) -> Any:
    """A stream of what a file holds. It is the file itself, unless that is compressed."""
    opening = raw.peek(4)[:4]
    if opening[:2] == b"\x1f\x8b":
        return gzip.GzipFile(fileobj=raw)
    return io.BufferedReader(_Zstd(raw), 1 << 17) if _ZSTD.match(opening) else raw


def unpacks_to_over(raw: IO[bytes], limit: int) -> bool:
    """Counting is many times as fast as parsing, so that a bomb is refused in seconds."""
    stream = unpacked(raw)
    try:
        while limit >= 0 and (piece := stream.read(1 << 20)):
            limit -= len(piece)
    except DAMAGE:
        pass  # reading finds it again, and keeps what came before
    return limit < 0


def member(archive: ZipFile, entry: ZipInfo) -> bytes:
    """A member's content. No more is unpacked than the size that it states. Raises one of `DAMAGE`."""
    if entry.flag_bits & 1 or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED, _ZIP_ZSTD):
        raise BadZipFile("it is encrypted, or packed with neither deflate nor zstd")
    if entry.compress_type != _ZIP_ZSTD:
        with archive.open(entry) as stream:
            return stream.read(entry.file_size + 1)
    stored = copy(entry)  # zipfile has no zstd before Python 3.14, but hands over the bytes of a stored member
    stored.compress_type, stored.file_size = ZIP_STORED, entry.compress_size
    del stored.CRC
    with archive.open(stored) as stream:
        content = io.BufferedReader(_Zstd(stream)).read(entry.file_size + 1)
    if len(content) != entry.file_size or zlib.crc32(content) != entry.CRC:
        raise BadZipFile("its size or checksum is not as stated")
    return content
