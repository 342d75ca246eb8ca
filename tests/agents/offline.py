"""`offline.py SCRIPTS SERVED COMMAND...` runs a command beside the stand-in. Start it in a new network namespace."""

import fcntl
import json
import socket
import struct
import subprocess
import sys
import threading
from pathlib import Path

from stand_in import StandIn

SIOCSIFFLAGS, IFF_UP = 0x8914, 1


def main(scripts, served, *command):
    if (interfaces := [name for _, name in socket.if_nameindex()]) != ["lo"]:
        sys.exit(f"The network namespace has more than loopback: {interfaces}")
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    model = StandIn(json.loads(Path(scripts).read_text()))
    threading.Thread(target=model.serve_forever, daemon=True).start()
    code = subprocess.call(command, stdin=subprocess.DEVNULL)
    Path(served).write_text(json.dumps({"served": model.served, "refused": model.refused}))
    return code


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
