"""The bundled clip of two dice, cut into pieces and shown to a table on a simulated clock."""

import queue
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np

from knuckle.demos import DEMOS
from knuckle.table.rig.camera_loop import CameraLoop
from knuckle.table.rig.tray import TrackedTray
from knuckle_vision.cameras import Camera
from knuckle_vision.media.frames import Frame
from knuckle_vision.media.video import Video
from knuckle_vision.motion.watcher import Watcher
from knuckle_vision.reading import Reading
from knuckle_vision.still.reader import Reader
from tests.table.support import PATIENCE_S, until

CLIP = DEMOS["dice"].clip
THROWS = [[3, 4], [5, 6], [2, 6], [1, 3], [4, 4]]
STEP_S = 1 / 12  # every second frame of the clip
SETTLED_S = 0.5  # after a throw is reported, and well before the hand comes


@dataclass(frozen=True)
class Rest:
    time_s: float
    reading: Reading
    bgr: np.ndarray


@cache
def reader_for(kind):
    return Reader(kind, threads=1)


def frames():
    with Video(CLIP, threads=1) as video:
        yield from islice(video, 0, None, 2)


def between(start_s, end_s):
    return (frame.bgr for frame in frames() if start_s <= frame.time_s < end_s)


@cache
def empty_tray():
    return next(frames()).bgr


@cache
def rests():
    """Where each throw of the clip lies still. They are found, not listed, so that the clip can be rendered anew."""
    throws = [throw for _, throw in Watcher(Reader("d6", threads=1)).watch(frames()) if throw]
    assert [sorted(throw.values) for throw in throws] == THROWS
    later = frames()
    stills = [next(frame for frame in later if frame.time_s >= throw.time_s + SETTLED_S) for throw in throws]
    return [Rest(still.time_s, throw, still.bgr) for still, throw in zip(stills, throws, strict=True)]


def faces(moves):
    """The throws among some moves, in the form of THROWS."""
    return [sorted(map(int, move.split())) for move in moves if move[0].isdigit()]


class Projector:
    """A camera that shows each picture only once the last has been dealt with, so that a busy machine drops none."""

    def __init__(self):
        self.time_s, self.camera_loop = 0.0, None
        self.camera = Camera("The projector", self._feed, retry_s=0.01)
        self.camera.read = lambda: Camera.read(self.camera, PATIENCE_S)
        self._coming = queue.SimpleQueue()

    def send(self, bgr, step_s=STEP_S):
        self.time_s += step_s
        frame = Frame(self.time_s, bgr)
        self._coming.put(frame)
        return frame

    def show(self, pictures, step_s=STEP_S):
        for bgr in pictures:
            frame = self.send(bgr, step_s)
            until(lambda frame=frame: self.camera_loop.frame is frame)

    def linger(self, bgr, seconds=2):
        self.show([bgr] * 2 * seconds, step_s=0.5)

    def cut_to(self, rest):
        """A throw at its shortest: the tray is empty, and then the dice lie in it."""
        self.linger(empty_tray(), 1)
        self.linger(rest.bgr)

    def fail(self, error):
        self._coming.put(error)

    def _feed(self, closing):
        while not closing.is_set():
            with suppress(queue.Empty):
                coming = self._coming.get(timeout=0.05)
                if isinstance(coming, Exception):
                    raise coming
                yield coming


@contextmanager
def projected(table, folder, readers=reader_for, recording=None):
    """A projector in front of the table, through the real reader."""
    projector = Projector()
    tray = TrackedTray(table, folder / "tray.txt")
    with CameraLoop(table, projector.camera, tray, readers, recording) as projector.camera_loop:
        yield projector
