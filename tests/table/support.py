"""What the table's tests and scripts share: made-up readings, and a table served in a thread or as a process."""

import json
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import httpx
import numpy as np

from knuckle.table.rig.pictures import pictures_of
from knuckle.table.routes.site import build_site
from knuckle.web.server import Server, listen
from knuckle_vision.reading import Contact, Piece, Reading, Reason, Status

PATIENCE_S = 120  # only a failing test waits this long
KNUCKLE = [sys.executable, "-c", "from knuckle.cli import main; main()"]
QUICK_PIG = {"target": 30, "entry": 0, "roll-off": False, "equal-turns": False}
FELT = np.full((240, 480, 3), (60, 90, 30), np.uint8)


def reading(*values, kind="d6", reason=None, contact=None):
    """Pieces in a row. A value given as a list is a doubtful piece with those guesses, the best first."""
    pieces = []
    for place, value in enumerate(values):
        left = 20 + 70 * place
        outline = (left, 90), (left + 50, 90), (left + 50, 140), (left, 140)
        piece = Piece(kind, value, 0.99, (left, 90, left + 50, 140), outline, guesses=((value, 0.99),))
        if isinstance(value, list):
            guesses = tuple((guess, 0.5 / rank) for rank, guess in enumerate(value, 1))
            piece = replace(piece, value=value[0], confidence=0.5, doubt=Reason.LOW_CONFIDENCE, guesses=guesses)
        pieces.append(piece)
    reason = reason or next((piece.doubt for piece in pieces if piece.doubt), None)
    contact = contact or (Contact.APART if kind == "pig" else None)
    return Reading(Status.UNSURE if reason else Status.OK, tuple(pieces), reason, contact, time_s=1.0)


def throw(table, *values, **details):
    seen = reading(*values, **details)
    table.see(seen, pictures_of(FELT, seen))


def state(table):
    return json.loads(table.feed.latest.state)


def view(table):
    return json.loads(table.feed.latest.view)


def scores(table):
    return [player["score"] for player in state(table)["players"]]


def calls(table):
    """The lines that the last change announced."""
    return view(table)["calls"][-1]["lines"]


def question(table):
    return view(table)["game"]["question"]


def until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return result


def events(response) -> Iterator[tuple[int, str, dict]]:
    """The id, name and data of each server-sent event."""
    fields = {}
    for line in response.iter_lines():
        if line:
            name, _, value = line.partition(": ")
            fields[name] = value
        elif "data" in fields:
            yield int(fields["id"]), fields["event"], json.loads(fields.pop("data"))


def client(url, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.Client(base_url=url, headers=headers, timeout=PATIENCE_S, trust_env=False, verify=False)


def served(table, camera_loop=None, tokens=None, lan=False, port=0, pieces=None, teacher=None, uploads=None):
    return serving(build_site(table, camera_loop, tokens, lan, pieces, teacher, uploads), port)


@contextmanager
def serving(site, port=0) -> Iterator[str]:
    """The site's address. It listens on the loopback only, even with the rules for a LAN."""
    server = Server(site)
    with listen(port, lan=False) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            until(lambda: server.started)
            yield url
        finally:
            server.should_exit = True
            thread.join(PATIENCE_S)


@contextmanager
def playing(*arguments, camera="none", port=0, terminal=None) -> Iterator[tuple[subprocess.Popen, str]]:
    """`knuckle play` as a process of its own, and its address."""
    command = [*KNUCKLE, "play", *map(str, arguments), "--camera", str(camera), "--port", str(port), "--no-browser"]
    if terminal is not None:
        command = ["setsid", "--ctty", *command]
    stdin = subprocess.DEVNULL if terminal is None else terminal
    with subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(filter(None, (re.search(r"http://[^:]+:(\d+)", line) for line in process.stdout)), None)
            assert address, process.stderr.read()
            threading.Thread(target=process.stdout.buffer.raw.readall, daemon=True).start()
            yield process, f"http://127.0.0.1:{address[1]}"
        finally:
            process.kill()
            process.wait()
