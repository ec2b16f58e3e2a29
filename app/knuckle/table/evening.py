"""Sets a whole table up, serves it until it is stopped, and puts everything away."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2

from knuckle.demos import Demo
from knuckle.table import welcome
from knuckle.table.coach import Coach
from knuckle.table.database import claim
from knuckle.table.heap import share_one_heap
from knuckle.table.rig import buttons
from knuckle.table.rig.demo import demo_camera
from knuckle.table.rig.lookout import Lookout
from knuckle.table.rig.recording import Recording
from knuckle.table.rig.tray import Tray
from knuckle.table.store import Store
from knuckle.table.table import Table
from knuckle.table.web.server import Server, listen
from knuckle.table.web.site import build_site
from knuckle.table.web.tokens import Tokens
from knuckle_models.pack import Pack
from knuckle_vision.cameras import Camera
from knuckle_vision.reader import Reader

TRAY_FILE = "tray.txt"


@dataclass(frozen=True)
class Wanted:
    """A game to resume or start. `options` holds only those that were asked for."""

    name: str
    players: list[str]
    options: Mapping[str, object]


@dataclass(frozen=True)
class Rig:
    camera: Camera | Demo | None
    tray: Path | None
    pieces: str | None  # the kind that lies on this table
    stands_in_for: str | None  # the games' own kind, in place of which it is read
    threads: int | None
    record: Path | None
    button: int | None
    hold_key: Path | None
    packs: Sequence[Pack] = ()

    def reader_for(self, kind: str, coach: Coach | None = None) -> Reader:
        kind = self.pieces if self.pieces and kind == self.stands_in_for else kind
        return Reader(kind, self.threads, packs=coach.packs_for(kind) if coach else self.packs)


@dataclass(frozen=True)
class Door:
    port: int
    lan: bool
    tokens: Tokens | None
    browser: bool


def run_table(folder: Path, wanted: Wanted | None, rig: Rig, door: Door) -> None:
    """Whatever can fail is tried before a game is started, so that a mistake leaves the stored ones as they were."""
    share_one_heap()
    with ExitStack() as stack:
        stack.enter_context(claim(folder))
        listener = stack.enter_context(listen(door.port, door.lan))
        table = Table(stack.enter_context(closing(Store(folder))), welcome.say)
        coach = stack.enter_context(closing(Coach(table, folder, rig.packs)))
        lookout = _lookout(stack, table, coach, rig, folder)
        if rig.button is not None:
            stack.enter_context(buttons.gpio_button(rig.button, table.press_hold))
        if rig.hold_key is not None:
            buttons.listen_to_keyboard(rig.hold_key, table.press_hold, partial(table.report, "button"))

        port = listener.getsockname()[1]
        welcome.show_addresses(port, door.tokens, door.lan)
        welcome.say(f"{'Enter holds. ' * buttons.listen_to_terminal(table.press_hold)}Ctrl-C stops the table.\n")
        if wanted is None:
            table.resume()
        else:
            table.resume_or_start(wanted.name, wanted.players, wanted.options)

        def on_ready() -> None:
            if lookout:
                stack.enter_context(lookout)
            if door.browser:
                welcome.open_browser(port, door.tokens)

        Server(build_site(table, lookout, door.tokens, door.lan, rig.pieces, coach), on_ready).run([listener])


def _lookout(stack: ExitStack, table: Table, coach: Coach, rig: Rig, folder: Path) -> Lookout | None:
    if rig.camera is None:
        return None
    if rig.threads is not None:
        cv2.setNumThreads(rig.threads)
    camera = demo_camera(rig.camera, table) if isinstance(rig.camera, Demo) else rig.camera
    recording = stack.enter_context(Recording(table, rig.record)) if rig.record else None
    if recording:
        welcome.say(f"Recording to {recording.path}")
    tray = Tray(table, folder / TRAY_FILE, rig.tray)
    lookout = Lookout(table, camera, tray, partial(rig.reader_for, coach=coach), recording)
    coach.on_change = lookout.renew_reader
    return lookout
