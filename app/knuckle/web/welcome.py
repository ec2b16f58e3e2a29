"""What `knuckle play` shows in the terminal, and the browser that it opens."""

import os
import sys
import threading
import webbrowser
from contextlib import suppress

import segno

from knuckle.web.addresses import Links, lan_address, lasting_host
from knuckle.web.tokens import Tokens


def say(line: str = "") -> None:
    """A terminal that has gone away, or a log on a full disk, is no reason to stop a game."""
    with suppress(OSError, ValueError):
        print(line, flush=True)


def show_addresses(port: int, tokens: Tokens | None, lan: bool) -> None:
    if not lan:
        links = Links.at(f"http://127.0.0.1:{port}", tokens)
        say(f"The table is at {links.play}")
        say(f"The overlay is at {links.overlay}")
        say("Only this computer can reach it. For phones and a TV, add --lan.")
        return
    links = Links.at(f"http://{lasting_host()}:{port}", tokens)
    for title, link in ("To play", links.play), ("Only to watch", links.view):
        say(f"{title}: {link}")
        with suppress(OSError, ValueError):
            segno.make_qr(link, error="L").terminal(compact=True, border=2)
    say(f"The overlay is at {links.overlay}")
    if address := lan_address():
        say(f"If a phone cannot find that name, use {Links.at(f'http://{address}:{port}', tokens).play}")


def open_browser(port: int, tokens: Tokens | None) -> None:
    """Not on Linux without a screen, where a text browser would take the terminal over."""
    if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        link = Links.at(f"http://127.0.0.1:{port}", tokens).play
        threading.Thread(target=webbrowser.open, args=(link,), name="browser", daemon=True).start()
