"""Where a table can be reached, as links for people to open or scan."""

import ipaddress
import socket
from dataclasses import dataclass
from urllib.parse import quote

import psutil

from knuckle.web.tokens import Tokens

HOME_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".localdomain", ".fritz.box")


@dataclass(frozen=True)
class Links:
    play: str
    view: str
    overlay: str
    camera: str

    @classmethod
    def at(cls, origin: str, tokens: Tokens | None) -> "Links":
        """The page takes its token from the fragment, which browsers send to no server."""
        if tokens is None:
            return cls(f"{origin}/", f"{origin}/", f"{origin}/overlay", f"{origin}/camera")
        play, view = quote(tokens.play, safe=""), quote(tokens.view, safe="")
        paths = f"/#token={play}", f"/#token={view}", f"/overlay?token={view}", f"/camera#token={play}"
        return cls(*(origin + path for path in paths))


def own_name() -> str:
    return socket.gethostname().partition(".")[0].lower()


def lasting_host() -> str:
    """The name that mDNS gives this computer, which outlasts a change of address."""
    return f"{own_name()}.local"


def lan_addresses() -> list[str]:
    """This computer's IPv4 addresses on its networks, with the one that a phone is likeliest to reach first."""
    running = {name for name, status in psutil.net_if_stats().items() if status.isup}
    interfaces = [
        ipaddress.IPv4Interface(f"{address.address}/{address.netmask or 32}")
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in running and address.family == socket.AF_INET
    ]
    usable = (interface for interface in interfaces if not (interface.ip.is_loopback or interface.ip.is_link_local))
    return [str(interface.ip) for interface in sorted(usable, key=_unlikeliness)]


def _unlikeliness(interface: ipaddress.IPv4Interface) -> tuple[bool, bool, bool]:
    """A VPN's address has a network to itself, and a computer is the router of its virtual machines' networks."""
    is_alone = interface.network.num_addresses <= 4
    is_router = not is_alone and interface.ip == interface.network[1]
    return is_alone, is_router, not str(interface.ip).startswith("192.168.")


def lan_address() -> str | None:
    return next(iter(lan_addresses()), None)


def is_own_host(host: str, lan: bool) -> bool:
    """False for a stranger's domain that has been pointed at this computer."""
    try:
        return ipaddress.ip_address(host).is_loopback or lan
    except ValueError:
        names = [socket.gethostname().lower(), *(own_name() + domain for domain in HOME_DOMAINS)]
        return host == "localhost" or (lan and host in names)
