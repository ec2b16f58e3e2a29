"""Sets a whole table up, serves it until it is stopped, and puts everything away."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
from httpx import URL

from knuckle.demos import Demo
from knuckle.table.database import claim
from knuckle.table.heap import keep_heap_small
from knuckle.table.rig import buttons
from knuckle.table.rig.camera_loop import CameraLoop
from knuckle.table.rig.clip import Clip
from knuckle.table.rig.demo import demo_camera
from knuckle.table.rig.recording import Recording
from knuckle.table.rig.stills import Stills
from knuckle.table.rig.tray import TrackedTray
from knuckle.table.routes.site import build_site
from knuckle.table.routes.uploads import Uploads
from knuckle.table.store import Store
from knuckle.table.table import Table
from knuckle.table.teaching.teacher import Teacher
from knuckle.web import welcome
from knuckle.web.certificate import lasting_context
from knuckle.web.origins import AllowedOrigins
from knuckle.web.server import Https, Server, listen, listen_beside
from knuckle.web.tokens import Tokens
from knuckle.webhooks.webhook import Webhook
from knuckle_models.packs.pack import Pack
from knuckle_vision.cameras.browser import BrowserCamera
from knuckle_vision.cameras.camera import FrameSource
from knuckle_vision.cameras.playback import Playback

TRAY_FILE = "tray.txt"


@dataclass(frozen=True)
class GameChoice:
    """A game to resume or start. `options` holds only those that were asked for."""

    name: str
    players: list[str]
    options: Mapping[str, object]


@dataclass(frozen=True)
class Rig:
    camera: FrameSource | Demo | None
    tray: Path | None
    pieces: str | None  # the kind that lies on this table
    stands_in_for: str | None  # the games' own kind, in place of which it is read
    threads: int | None
    record: Path | None
    button: int | None
    hold_key: Path | None
    packs: Sequence[Pack] = ()

    @property
    def stand_ins(self) -> dict[str, str]:
        return {self.stands_in_for: self.pieces} if self.pieces and self.stands_in_for else {}


@dataclass(frozen=True)
class ServerOptions:
    port: int
    lan: bool
    tokens: Tokens | None
    browser: bool
    origins: Sequence[str] = ()  # of other sites' pages that may listen
    webhooks: Sequence[URL] = ()


def run_table(folder: Path, choice: GameChoice | None, rig: Rig, options: ServerOptions) -> None:
    """Whatever can fail is tried before a game is started, so that a mistake leaves the stored ones as they were."""
    keep_heap_small()
    with ExitStack() as stack:
        stack.enter_context(claim(folder))
        listener = stack.enter_context(listen(options.port, options.lan))
        table = Table(stack.enter_context(closing(Store(folder))), welcome.say)
        for url in options.webhooks:
            stack.enter_context(Webhook(table, url, welcome.say))
        teacher = stack.enter_context(Teacher(table, folder, rig.packs, rig.threads, rig.stand_ins))
        camera_loop = _camera_loop(stack, table, teacher, rig, folder)
        if rig.button is not None:
            stack.enter_context(buttons.gpio_button(rig.button, table.press_hold))
        if rig.hold_key is not None:
            buttons.listen_to_keyboard(rig.hold_key, table.press_hold, partial(table.report, "button"))

        port, https = listener.getsockname()[1], None
        phone = rig.camera if isinstance(rig.camera, BrowserCamera) else None
        if phone and options.lan:
            https = Https(stack.enter_context(listen_beside(port, options.lan)), lasting_context(folder))
        uploads = Uploads(Stills(table, teacher.reader_for), phone, https.port if https else None)
        welcome.show_addresses(port, options.tokens, options.lan, phone is not None)
        welcome.say(f"{'Enter holds. ' * buttons.listen_to_terminal(table.press_hold)}Ctrl-C stops the table.\n")
        if choice is None:
            table.resume()
        else:
            table.resume_or_start(choice.name, choice.players, choice.options)

        def on_ready() -> None:
            if camera_loop:
                stack.enter_context(camera_loop)
            if options.browser:
                welcome.open_browser(port, options.tokens)

        site = build_site(table, camera_loop, options.tokens, options.lan, rig.pieces, teacher, uploads)
        Server(AllowedOrigins(site, options.origins), on_ready, https).run([listener])


def _camera_loop(stack: ExitStack, table: Table, teacher: Teacher, rig: Rig, folder: Path) -> CameraLoop | None:
    if rig.camera is None:
        return None
    if rig.threads is not None:
        cv2.setNumThreads(rig.threads)
    camera = demo_camera(rig.camera, table) if isinstance(rig.camera, Demo) else rig.camera
    if isinstance(camera, Playback):
        camera = Clip(camera, table)
    recording = stack.enter_context(Recording(table, rig.record)) if rig.record else None
    if recording:
        welcome.say(f"Recording to {recording.path}")
    tray = TrackedTray(table, folder / TRAY_FILE, rig.tray)
    camera_loop = CameraLoop(table, camera, tray, teacher.reader_for, recording)
    teacher.on_change = camera_loop.renew_reader
    return camera_loop
