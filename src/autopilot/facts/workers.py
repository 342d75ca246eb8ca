"""Spreads the parsing over every core.

A worker is a plain subprocess. Forking is unsafe beside DuckDB's threads, and `multiprocessing` would import the
user's own script again. It ends when its input does, however its parent dies.
"""

import gc
import os
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import IO

import pyarrow as pa

from autopilot.facts.batches import SCHEMA, fact_batches

MAX_WORKERS = 16

_idle: deque["subprocess.Popen[bytes]"] = deque()
_keepers: list[None] = []


@contextmanager
def kept_workers() -> Iterator[None]:
    """Workers outlive one use while this is open, and so do the commands and the code that they remember."""
    _keepers.append(None)
    try:
        yield
    finally:
        _keepers.pop()
        with suppress(IndexError):
            while not _keepers:
                _idle.pop().communicate()


def in_parallel(chunks: Iterator[pa.Table]) -> Iterator[pa.RecordBatch]:
    first = list(islice(chunks, 3))
    cores = min(len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1, MAX_WORKERS)
    if len(first) < 3 or cores == 1:  # starting a worker takes as long as one chunk
        yield from chain.from_iterable(map(fact_batches, chain(first, chunks)))
        return
    with kept_workers(), ThreadPoolExecutor(cores) as pool:
        asked: deque[Future[pa.Table]] = deque()
        for chunk in chain(first, chunks):
            asked.append(pool.submit(_ask, chunk))
            if len(asked) > 2 * cores:
                yield from asked.popleft().result().to_batches()
        for answer in asked:
            yield from answer.result().to_batches()


def _ask(chunk: pa.Table) -> pa.Table:
    try:
        worker = _idle.pop()
    except IndexError:
        worker = subprocess.Popen([sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert worker.stdin and worker.stdout
    _send(chunk, worker.stdin)
    if (facts := _receive(worker.stdout)) is None:
        raise OSError(f"the reader of commands ended with status {worker.wait()}")
    _idle.append(worker)
    return facts


def _send(table: pa.Table, pipe: IO[bytes]) -> None:
    with pa.ipc.new_stream(sink := pa.BufferOutputStream(), table.schema) as writer:
        writer.write_table(table)
    pipe.write((data := sink.getvalue()).size.to_bytes(8))
    pipe.write(data)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> pa.Table | None:
    size = int.from_bytes(pipe.read(8))
    data = pipe.read(size)
    return pa.ipc.open_stream(data).read_all() if size and len(data) == size else None


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    gc.set_threshold(200_000, 20, 100)  # most of what is kept is in caches, and need not be looked at again and again
    while (calls := _receive(sys.stdin.buffer)) is not None:
        _send(pa.Table.from_batches(fact_batches(calls), SCHEMA), sys.stdout.buffer)
    os._exit(0)  # to free the caches would take a second
