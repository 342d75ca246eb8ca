"""Leads a program's process group, and ends all that it started when it exits or Autopilot lets go of a pipe.

The kernel closes that pipe however Autopilot dies, so not even `kill -9` leaves a program behind. This file runs as a
script, with the standard library alone: `guard.py PIPE COMMAND...`.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

GRACE_SECONDS = 2
_PR_SET_CHILD_SUBREAPER = 36


def main(lifeline: int, command: list[str]) -> int:
    signal.signal(signal.SIGTERM, lambda *_: None)  # not SIG_IGN, which the program would inherit
    if sys.platform == "linux":  # agents start their shells in sessions of their own, which then fall to this process
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        program = subprocess.Popen(command)
    except OSError as error:
        print(f"error: cannot start {command[0]}: {error.strerror}", file=sys.stderr)
        return 127
    exited, let_go = threading.Event(), threading.Event()

    def end_the_program() -> None:
        os.read(lifeline, 1)
        let_go.set()
        os.killpg(0, signal.SIGTERM)  # first, because a client such as `docker run` passes this signal on
        if not exited.wait(GRACE_SECONDS):
            os.kill(program.pid, signal.SIGKILL)

    threading.Thread(target=end_the_program, daemon=True).start()
    while (ended := os.wait())[0] != program.pid:
        pass
    exited.set()
    _end_orphans()
    if let_go.is_set():
        os.killpg(0, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(ended[1])
    return code if code >= 0 else 128 - code


def _end_orphans() -> None:
    """Each one that dies hands its own children on, so this goes on until there are none."""
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            killed = [pid for pid in os.listdir("/proc") if pid.isdigit() and _kill_if_child(int(pid))]  # noqa: PTH208
            if not killed:
                return
            for pid in killed:
                os.waitpid(int(pid), 0)


def _kill_if_child(pid: int) -> bool:
    with suppress(OSError), open(f"/proc/{pid}/stat", "rb") as stat:  # noqa: PTH123
        if stat.read().rpartition(b")")[2].split()[1:2] == [b"%d" % os.getpid()]:
            os.kill(pid, signal.SIGKILL)
            return True
    return False


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2:]))
