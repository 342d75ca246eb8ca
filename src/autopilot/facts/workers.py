"""Spreads the parsing over every core.

A worker is a plain subprocess. Forking is unsafe beside DuckDB's threads, and `multiprocessing` would import the
user's own script again. It ends when its input does, however its parent dies.
"""

import gc
import os
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import chain, islice
from typing import IO

import pyarrow as pa

from autopilot.facts.batches import SCHEMA, fact_batches

MAX_WORKERS = 16


def in_parallel(chunks: Iterator[pa.Table]) -> Iterator[pa.RecordBatch]:
    first = list(islice(chunks, 3))
    cores = min(len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1, MAX_WORKERS)
    if len(first) < 3 or cores == 1:  # starting a worker takes as long as one chunk
        yield from chain.from_iterable(map(fact_batches, chain(first, chunks)))
        return
    own = threading.local()

    def ask(chunk: pa.Table) -> pa.Table:
        if not hasattr(own, "worker"):
            command = [sys.executable, "-P", "-m", __name__]
            own.worker = workers.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        _send(chunk, own.worker.stdin)
        if (facts := _receive(own.worker.stdout)) is None:
            raise OSError(f"the reader of commands ended with status {own.worker.wait()}")
        return facts

    with ExitStack() as workers, ThreadPoolExecutor(cores) as pool:
        asked: deque[Future[pa.Table]] = deque()
        for chunk in chain(first, chunks):
            asked.append(pool.submit(ask, chunk))
            if len(asked) > 2 * cores:
                yield from asked.popleft().result().to_batches()
        for answer in asked:
            yield from answer.result().to_batches()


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
