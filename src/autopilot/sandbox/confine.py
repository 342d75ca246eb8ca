"""Has the operating system confine this process, which then becomes the program. No child of it can undo that.

This file runs as a script: `confine.py RULES COMMAND...`. RULES is a JSON file with the paths to `read`, `write` and
`list`, and the `libraries` to import from.
"""

import ctypes
import json
import os
import signal
import sys
from contextlib import suppress

_PR_CAPBSET_DROP = 24
_KEPT_CAPABILITIES = 8  # from CAP_CHOWN to CAP_SETUID, which archivers and installers use when they run as root
_CREATE_RULESET, _SCOPE_SIGNAL = 444, 2


def _landlock(rules: dict[str, list[str]]) -> None:
    from landlock import FSAccess, Ruleset, landlock_abi_version

    write = FSAccess.all() & ~(FSAccess.MAKE_BLOCK | FSAccess.MAKE_CHAR)
    read = FSAccess.READ_FILE | FSAccess.READ_DIR | FSAccess.EXECUTE
    ruleset, libc = Ruleset(), ctypes.CDLL(None)
    if landlock_abi_version() >= 6:  # it may signal only its own processes, which the library cannot yet ask for
        scoped = (ctypes.c_uint64 * 3)(FSAccess.all(), 0, _SCOPE_SIGNAL)
        os.dup2(libc.syscall(_CREATE_RULESET, scoped, ctypes.sizeof(scoped), 0), ruleset._fd, inheritable=False)
    for kind, access in {"read": read, "write": write, "list": FSAccess.READ_DIR}.items():
        for path in rules[kind]:
            with suppress(FileNotFoundError, PermissionError):
                is_folder = os.path.isdir(path)  # noqa: PTH112 (pathlib is slow to import)
                ruleset.allow(path, rules=access if is_folder else access & FSAccess.all_file())
    ruleset.apply()
    # With its other capabilities, root could read another process's variables or change the kernel.
    for capability in range(_KEPT_CAPABILITIES, 64):
        libc.prctl(_PR_CAPBSET_DROP, capability, 0, 0, 0)


def _seatbelt(rules: dict[str, list[str]]) -> None:
    from nono_py import AccessMode, CapabilitySet, apply

    allowed = CapabilitySet()
    for kind, mode in {"read": AccessMode.READ, "write": AccessMode.READ_WRITE}.items():
        for path in rules[kind]:
            with suppress(FileNotFoundError):
                (allowed.allow_path if os.path.isdir(path) else allowed.allow_file)(path, mode)  # noqa: PTH112
    for path in rules["list"]:
        allowed.platform_rule(f"(allow file-read-data (literal {json.dumps(path, ensure_ascii=False)}))")
    apply(allowed)


def main(rules_file: str, command: list[str]) -> int:
    with open(rules_file, "rb") as file:  # noqa: PTH123
        rules = json.load(file)
    sys.path += rules["libraries"]
    (_seatbelt if sys.platform == "darwin" else _landlock)(rules)
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        print(f"error: cannot start {command[0]}: {error.strerror}", file=sys.stderr)
        return 127


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
