"""Standard output and error that outlive their reader, so that `| head` never changes an exit code."""

import io
import sys
from typing import Any, TextIO


class _Pipe(io.FileIO):
    has_reader = True

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            self.has_reader = False
            return len(data)


def outlive_readers() -> None:
    """From now on, what is printed to a closed pipe is dropped, and the command goes on to its own end."""
    for name in ("stdout", "stderr"):
        # A program that calls the command line with streams of its own keeps them.
        if (stream := getattr(sys, name)) and stream is getattr(sys, f"__{name}__"):
            pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
            by_line = stream.line_buffering or stream.write_through
            setattr(sys, name, io.TextIOWrapper(pipe, stream.encoding, "backslashreplace", line_buffering=by_line))


def has_reader(stream: TextIO) -> bool:
    pipe = getattr(getattr(stream, "buffer", None), "raw", None)
    return not isinstance(pipe, _Pipe) or pipe.has_reader
