"""The addresses that phones are given, on computers with the adapters that people have."""

import socket
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from knuckle.table.store import Store
from knuckle.table.table import Table
from knuckle.web import welcome
from knuckle.web.addresses import lan_address, lasting_host
from knuckle.web.tokens import Tokens
from tests.table.support import client, served

TOKENS = Tokens("play", "view")
LOOPBACK = {"lo": "127.0.0.1/255.0.0.0"}
WINDOWS = {
    "Ethernet (down)": "192.168.0.9/255.255.255.0",
    "VirtualBox": "192.168.56.1/255.255.255.0",
    "vEthernet (WSL)": "172.20.16.1/255.255.240.0",
    "Bluetooth": "169.254.7.7/255.255.0.0",
    "Wi-Fi": "10.0.0.23/255.255.255.0",
}
MAC = {"utun4": "192.168.200.5/", "bridge100": "192.168.64.1/255.255.255.0", "en0": "192.168.1.20/255.255.255.0"}


@pytest.fixture
def adapters(monkeypatch):
    def listed(text):
        address, _, netmask = text.partition("/")
        ipv6 = SimpleNamespace(family=socket.AF_INET6, address="fe80::1", netmask=None)
        return [ipv6, SimpleNamespace(family=socket.AF_INET, address=address, netmask=netmask or None)]

    def fit(found):
        found = LOOPBACK | found
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: {name: listed(text) for name, text in found.items()})
        monkeypatch.setattr(psutil, "net_if_stats", lambda: {n: SimpleNamespace(isup="down" not in n) for n in found})

    return fit


@pytest.mark.parametrize(
    ("found", "best"),
    [(WINDOWS, "10.0.0.23"), (MAC, "192.168.1.20"), ({"hotspot": "10.42.0.1/255.255.255.0"}, "10.42.0.1"), ({}, None)],
)
def test_the_address_on_the_home_network_is_chosen(adapters, found, best):
    adapters(found)
    assert lan_address() == best


@pytest.mark.parametrize(("found", "host"), [(MAC, "192.168.1.20"), ({}, lasting_host())])
def test_an_invitation_made_on_the_computer_itself_never_points_at_the_loopback(adapters, found, host, tmp_path):
    adapters(found)
    with closing(Store(tmp_path)) as store, served(Table(store), tokens=TOKENS, lan=True) as url:
        with client(url, TOKENS.play) as http:
            links = http.get("/api/page/hello").json()["links"]
        assert links["play"].startswith(f"http://{host}:")


@pytest.mark.parametrize(("system", "first"), [("win32", "10.0.0.23"), ("linux", lasting_host())])
def test_the_terminal_shows_the_address_in_numbers_on_every_system(adapters, system, first, monkeypatch, capsys):
    adapters(WINDOWS)
    monkeypatch.setattr(welcome, "sys", SimpleNamespace(platform=system, stdout=None))
    welcome.show_addresses(8000, TOKENS, lan=True)
    shown = capsys.readouterr().out
    assert shown.startswith(f"To play: http://{first}:8000/")
    assert "http://10.0.0.23:8000/#token=play" in shown
