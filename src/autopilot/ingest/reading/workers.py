"""Reads files on every core, with a bounded number of results waiting."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import islice

from autopilot.errors import InputError
from autopilot.ingest.reading.read import Reading, read_files

MAX_WORKERS = 16  # more would only wait for the one process that stores
_TASK_BYTES = 4 << 20
_TASKS_AHEAD = 8  # for each worker, so that none waits while this process commits
_FILE_BYTES = 16 << 10  # what opening a file costs, in bytes of reading


def read_all(files: list[tuple[str, int]], meanwhile: Callable[[], None]) -> Iterator[Reading]:
    """A reading for each (path, size), in order. If there are workers, `meanwhile` runs once they have all started."""
    tasks = list(_tasks(files))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, MAX_WORKERS, len(tasks) // 2)
    if workers < 2:
        for task in tasks:
            yield from read_files(task)
        return
    # A forked worker starts at once, but only a process with one thread can fork safely.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork" if can_fork else "spawn"), _start_worker)
    try:
        submitted = (pool.submit(read_files, task) for task in tasks)
        waiting = deque(islice(submitted, _TASKS_AHEAD * workers))
        meanwhile()
        while waiting:
            waiting.extend(islice(submitted, 1))
            yield from waiting.popleft().result()
    except BrokenProcessPool as error:
        raise InputError("A worker was killed, perhaps for lack of memory. Run the command again.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _tasks(files: list[tuple[str, int]]) -> Iterator[list[str]]:
    task: list[str] = []
    work = 0
    for path, size in files:
        task.append(path)
        work += size + _FILE_BYTES
        if work >= _TASK_BYTES:
            yield task
            task, work = [], 0
    if task:
        yield task


def _start_worker() -> None:
    gc.freeze()
    gc.set_threshold(100_000)  # parsing makes many objects and few cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    """A worker that outlived a killed ingest would keep its lock."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
