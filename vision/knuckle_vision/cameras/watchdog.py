"""The last resort for a camera that hangs inside the kernel: only a new process gets it back."""

import os
import socket
from contextlib import suppress


def ask_for_restart() -> None:
    """Have systemd end this process and start it again. Outside a unit with `NotifyAccess`, this does nothing."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
            systemd.setblocking(False)
            systemd.sendto(b"WATCHDOG=trigger", "\0" + address[1:] if address.startswith("@") else address)
