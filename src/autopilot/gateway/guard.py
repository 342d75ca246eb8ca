"""Leads a runtime's process group, and ends the group when the gateway lets go of a pipe.

The kernel closes that pipe however the gateway dies, so not even `kill -9` leaves a runtime behind. This file runs
as a script, with the standard library alone: `guard.py PIPE FOLDER COMMAND...`.
"""

import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress

GRACE_SECONDS = 2


def main(lifeline: int, folder: str, command: list[str]) -> int:
    signal.signal(signal.SIGTERM, lambda *_: None)  # not SIG_IGN, which the runtime would inherit
    try:
        runtime = subprocess.Popen(command)
    except OSError as error:
        print(f"error: cannot start the runtime {command[0]}: {error.strerror}", file=sys.stderr)
        return 127
    let_go = threading.Event()

    def end_the_group() -> None:
        os.read(lifeline, 1)
        let_go.set()
        os.killpg(0, signal.SIGTERM)  # first, because a client such as `docker run` passes this signal on
        with suppress(subprocess.TimeoutExpired):
            runtime.wait(GRACE_SECONDS)
        shutil.rmtree(folder, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)

    watcher = threading.Thread(target=end_the_group, daemon=True)
    watcher.start()
    code = runtime.wait()
    if let_go.is_set():
        watcher.join()
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2], sys.argv[3:]))
