"""Listens on a port and serves the site until it is told to stop."""

import errno
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from types import FrameType

import uvicorn
from starlette.types import ASGIApp

from knuckle.errors import AppError

BACKLOG = 32  # also how many are accepted at a time, so that a rush is refused before it uses up the open files
HTTPS_STEP = 443  # above the plain port, so that 8000 has 8443 beside it


def listen(port: int, lan: bool) -> socket.socket:
    """Port 0 takes any free one."""
    try:
        if lan and socket.has_dualstack_ipv6():  # a .local name may lead to either kind of address
            listener = socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
        else:
            listener = socket.create_server(("" if lan else "127.0.0.1", port))
    except OSError as error:
        cause = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
        raise AppError(f"Port {port} cannot be used: {cause}. Give another with --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or every answer waits 40 ms for its second half
    return listener


def listen_beside(port: int, lan: bool) -> socket.socket:
    """For HTTPS. It is the same port each time if it can be, since a phone's leave to use its camera goes by port."""
    with suppress(AppError):
        if port + HTTPS_STEP <= 65535:
            return listen(port + HTTPS_STEP, lan)
    return listen(0, lan)


@dataclass(frozen=True)
class Https:
    listener: socket.socket
    context: ssl.SSLContext

    @property
    def port(self) -> int:
        return int(self.listener.getsockname()[1])


class Server(uvicorn.Server):
    """`run([listener])` returns after Ctrl-C or SIGTERM, or once `should_exit` is set."""

    def __init__(
        self, site: ASGIApp, on_ready: Callable[[], object] = lambda: None, https: Https | None = None
    ) -> None:
        super().__init__(
            uvicorn.Config(site, lifespan="off", ws="none", log_level="error", proxy_headers=False, backlog=BACKLOG)
        )
        self._on_ready, self._https = on_ready, https

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Uvicorn would raise the signal again afterwards, before a recording had been finished."""
        self.force_exit, self.should_exit = self.should_exit, True

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self._https:
            plain, self.config.ssl = self.servers, self._https.context
            await super().startup([self._https.listener])
            self.servers += plain
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """An event stream never ends by itself, so waiting for connections to close would be for ever."""
        for server in self.servers:
            server.close()
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)
