"""A camera that shows a bundled clip over and over, and plays its players' part: their holds and their rematches."""

import json
import math
import threading
from collections.abc import Generator, Iterator
from contextlib import suppress
from functools import partial

from knuckle.demos import Demo
from knuckle.table.table import Table
from knuckle_vision.cameras import VideoEnded
from knuckle_vision.cameras.playback import Playback, video_feed
from knuckle_vision.media.frames import Frame

LINGER_S = 7.0  # on the last frame, to enjoy the win
STILL_FRAME_S = 0.2
THINK_S = 0.8  # before a hold


def demo_camera(demo: Demo, table: Table) -> Playback:
    return Playback("The demo", partial(_feed, demo, table))


def _feed(demo: Demo, table: Table, closing: threading.Event) -> Generator[Frame, None, None]:
    start_s = end_s = 0.0
    while not closing.is_set():
        thinking_s = math.inf
        for frame in _showing(demo, closing):
            end_s = frame.time_s = start_s + frame.time_s
            thinking_s = min(thinking_s, end_s) if _would_hold(demo, table) else math.inf
            if end_s - thinking_s >= THINK_S:
                table.press_hold()
            yield frame
        start_s = end_s + STILL_FRAME_S
        state = json.loads(table.feed.latest.state)
        if state["game"] == demo.game and state["over"] and not closing.is_set():
            table.rematch()


def _showing(demo: Demo, closing: threading.Event) -> Iterator[Frame]:
    last, time_s = None, 0.0
    with suppress(VideoEnded):
        for last in video_feed(str(demo.clip), False, closing):
            time_s = last.time_s
            yield last
    for step in range(1, round(LINGER_S / STILL_FRAME_S)):
        if closing.wait(STILL_FRAME_S) or last is None:
            return
        yield Frame(time_s + step * STILL_FRAME_S, last.bgr)


def _would_hold(demo: Demo, table: Table) -> bool:
    state = json.loads(table.feed.latest.state)
    in_play = state["game"] == demo.game and not (state["paused"] or state["waiting"])
    may_hold = table.expected is not None and table.expected.may_bank
    return in_play and may_hold and demo.hold_at is not None and state["turn_points"] >= demo.hold_at
