"""Where a table can be reached, as links for people to open or scan."""

import ipaddress
import socket
import sys
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote

from knuckle.web.tokens import Tokens

HOME_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".localdomain", ".fritz.box")
_SIOCGIFADDR = 0x8915  # asks Linux for an interface's address


@dataclass(frozen=True)
class Links:
    play: str
    view: str
    overlay: str

    @classmethod
    def at(cls, origin: str, tokens: Tokens | None) -> "Links":
        """The page takes its token from the fragment, which browsers send to no server."""
        if tokens is None:
            return cls(f"{origin}/", f"{origin}/", f"{origin}/overlay")
        play, view = quote(tokens.play, safe=""), quote(tokens.view, safe="")
        return cls(f"{origin}/#token={play}", f"{origin}/#token={view}", f"{origin}/overlay?token={view}")


def own_name() -> str:
    return socket.gethostname().partition(".")[0].lower()


def lasting_host() -> str:
    """The name that mDNS gives this computer, which outlasts a change of address."""
    return f"{own_name()}.local"


def lan_address() -> str | None:
    """This computer's address on its network, for phones that do not know .local names. Linux only."""
    if sys.platform != "linux":
        return None
    import fcntl

    with socket.socket() as handle:
        for _, interface in socket.if_nameindex():
            with suppress(OSError):  # it has no address
                answer = fcntl.ioctl(handle, _SIOCGIFADDR, interface.encode().ljust(40, b"\0"))
                address = ipaddress.IPv4Address(answer[20:24])
                if not (address.is_loopback or address.is_link_local):
                    return str(address)
    return None


def is_own_host(host: str, lan: bool) -> bool:
    """False for a stranger's domain that has been pointed at this computer."""
    try:
        return ipaddress.ip_address(host).is_loopback or lan
    except ValueError:
        names = [socket.gethostname().lower(), *(own_name() + domain for domain in HOME_DOMAINS)]
        return host == "localhost" or (lan and host in names)
