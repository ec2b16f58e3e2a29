"""Frames in, one reading a throw out. A recorded video and a live camera both come through here."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from knuckle_calibration import Profile
from knuckle_vision.errors import InputError
from knuckle_vision.media.frames import Frame
from knuckle_vision.motion.change import SETTLING_S, Kind
from knuckle_vision.motion.look import Hand, Look, Sighting
from knuckle_vision.motion.observer import Observer
from knuckle_vision.motion.scenes import SceneReader, doubted
from knuckle_vision.motion.step import State, Verdict, step
from knuckle_vision.motion.tracks import LIKELY_SCORE, NEAR_SHARE, as_xy
from knuckle_vision.reading import Reading
from knuckle_vision.rig.knowledge import Rig
from knuckle_vision.still.reader import Reader

PANNING = 0.04  # of the picture, between two looks
NOTHING_KNOWN = Rig()


@dataclass(frozen=True)
class Banked:
    """A hand has set a piece down in the tray's bank zone. One that rolls in is part of its throw."""

    time_s: float


@dataclass(frozen=True)
class Amended:
    """A better look at the last throw, which takes its place."""

    reading: Reading


Event = Reading | Amended | Banked


class Watcher:
    """Feed it every frame in order, then call `finish`.

    `count` is how many pieces a throw should have, and may be changed between frames. At a `live` table, pieces
    that lie there from the first frame are not a throw. It adds to what `rig` knows; with None it learns nothing.
    """

    def __init__(
        self, reader: Reader, count: int | None = None, live: bool = False, rig: Rig | None = NOTHING_KNOWN
    ) -> None:
        self.reader, self.count = reader, count
        self._observer = Observer(reader, rig)
        self._scenes, self._state = SceneReader(self._observer), State(live)
        self._look: Look | None = None
        self._clock_s: float | None = 0.0  # what to add to a frame's time, so that it runs on through cuts
        self._shown: Reading | None = None

    @property
    def rig(self) -> Rig | None:
        return self._observer.rig

    @property
    def looks(self) -> int:
        """How often the detector has run."""
        return self._observer.looks

    def update(self, frame: Frame, tray: Profile | None = None) -> Event | None:
        """`tray` is where the tray lies in this frame."""
        if self._clock_s is None:
            self._clock_s = (self._look.time_s if self._look else 0) + SETTLING_S - frame.time_s
        time_s, state = frame.time_s + self._clock_s, self._state
        known = {piece.id for piece in (*(one.find for one in state.known), *state.banked)}
        if not self._observer.update(frame, time_s, tray.area if tray else None, state.seen, known):
            return None
        return self._step(self._look_at(frame, time_s, tray))

    def finish(self) -> Event | None:
        """The throw, if any, that was settling when the frames ran out."""
        return None if self._look is None or self._clock_s is None else self._step(replace(self._look, last=True))

    def cut(self) -> Event | None:
        """Like `finish`, but more frames of the same sitting may follow, on any clock and of any size."""
        event = self.finish()
        if self._look is not None:
            self._step(replace(self._look, sightings=()))
            self._observer.cut()
            self._clock_s = None
        return event

    def watch(
        self, frames: Iterable[Frame], tray_in: Callable[[Frame], Profile | None] = lambda _: None
    ) -> Iterator[tuple[Frame, Event | None]]:
        """Each frame of one video with its event, if any. If it breaks off, the last throw comes before the error."""
        frame = None
        try:
            for frame in frames:
                yield frame, self.update(frame, tray_in(frame))
        except InputError:
            yield from self._last_throw(frame)
            raise
        yield from self._last_throw(frame)

    @property
    def showing(self) -> Reading | None:
        """The last throw, with those of its pieces that still lie there, where they are now. For drawing."""
        if self._shown is None:
            return None
        centres = {track.id: track.centre for track in self._observer.tracker.tracks if track.hand is not Hand.COVERS}
        pieces = []
        for piece, known in zip(self._shown.pieces, self._state.known, strict=False):
            if known.find.id in centres:
                moved = as_xy(centres[known.find.id]) - np.reshape(piece.box, (2, 2)).mean(0)
                pieces.append(piece.shifted(*moved) if np.abs(moved).max() > known.find.diameter / 8 else piece)
        return replace(self._shown, pieces=tuple(pieces))

    def _last_throw(self, frame: Frame | None) -> Iterator[tuple[Frame, Event]]:
        if frame is not None and (event := self.cut()) is not None:
            yield frame, event

    def _look_at(self, frame: Frame, time_s: float, tray: Profile | None) -> Look:
        observer, tracker = self._observer, self._observer.tracker
        pose, hands = tracker.pose, tracker.hands
        sightings = tuple(
            Sighting(
                track.id,
                pose.undone(track.centre),
                track.since_s,
                track.seen_s,
                track.hand,
                likely=track.detection.score > LIKELY_SCORE,
                in_bank=tray is not None and tray.in_bank(as_xy(track.centre)),
                origin=track.origin,
            )
            for track in tracker.tracks
        )
        looked = observer.frame
        return Look(
            time_s,
            sightings,
            partial(self._scenes.read, count=self.count),
            observer.changed_s,
            self.count,
            hand_at=lambda place: hands.share(as_xy(pose(place)), hands.cell_px * 2) > NEAR_SHARE,
            panning=looked is not None and tracker.shake_px > PANNING * max(looked.bgr.shape),
            repeated=looked is not None and looked is not frame and np.array_equal(looked.thumb, frame.thumb),
            rocks=tracker.rocks,
        )

    def _step(self, look: Look) -> Event | None:
        self._look = look
        self._state, verdict = step(self._state, look)
        return None if verdict is None else self._event(verdict, look.time_s - (self._clock_s or 0))

    def _event(self, verdict: Verdict, time_s: float) -> Event:
        if verdict.kind is Kind.BANKING:
            return Banked(time_s)
        seen = doubted(verdict.scene.reading, verdict.doubt)
        pieces = tuple(replace(piece, kept=kept) for piece, kept in zip(seen.pieces, verdict.kept, strict=True))
        self._shown = reading = replace(seen, pieces=pieces, time_s=time_s, taken=verdict.taken)
        if verdict.scene.sure and verdict.doubt is None:
            self._scenes.learn(verdict.scene)
        return Amended(reading) if verdict.kind is Kind.AMENDMENT else reading
