"""Frames in, one reading a throw out. A recorded video and a live camera both come through here."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from knuckle_calibration import Profile
from knuckle_models.runtime import Array
from knuckle_vision.detection import Detection, covers
from knuckle_vision.errors import InputError
from knuckle_vision.media.frames import Frame
from knuckle_vision.motion.drift import camera_drift
from knuckle_vision.motion.gate import Gate, changes
from knuckle_vision.motion.memory import Memory
from knuckle_vision.motion.rest import LAST_REST_S, REST_S, Presence, is_rest
from knuckle_vision.motion.stirring import stirring
from knuckle_vision.motion.tracks import Track, Tracker
from knuckle_vision.reading import Reading, Reason
from knuckle_vision.still.examiner import Candidate
from knuckle_vision.still.hands import HandFilter
from knuckle_vision.still.judging import DOUBTFUL_PRESENCE, sift
from knuckle_vision.still.reader import Reader

LOOK_EVERY_S = 0.06  # while things change; more often costs time and finds nothing more
TRACKED_SCORE = 0.22  # a video has many frames in which to catch a faint piece
ROLLING_SCORE = 0.35  # the segmenter's score for a blurred piece in flight
ROLLED_WITHIN_S = 1.5  # with nothing seen rolling this lately, something that may or may not be a piece is not one


@dataclass(frozen=True)
class Banked:
    """A hand has set a piece down in the tray's bank zone. One that rolls in is part of its throw."""

    time_s: float


@dataclass(frozen=True)
class Amended:
    """A better look at the last throw, which takes its place."""

    reading: Reading


Event = Reading | Amended | Banked


def _sure(candidate: Candidate) -> bool:
    return candidate.presence > DOUBTFUL_PRESENCE


class Watcher:
    """Feed it every frame in order, then call `finish`.

    `count` is how many pieces a throw should have, and may be changed between frames. At a `live` table, pieces
    that lie there from the first frame are not a throw.
    """

    def __init__(self, reader: Reader, count: int | None = None, live: bool = False) -> None:
        self.reader, self.count = reader, count
        self.looks = 0  # how often the models have run
        self._live = live
        self._gate, self._tracker, self._hand_filter = Gate(), Tracker(), HandFilter()
        self._memory: Memory | None = None
        self._last: tuple[Reading, list[tuple[Track, Array]]] | None = None
        self._looked: Frame | None = None
        self._candidates: dict[Track, Candidate] = {}
        self._in_bank: dict[Detection, bool] = {}  # what rests in the bank zone, and whether a hand put it there
        self._time_s = self._started_s = self._stirred_s = self._at_rest_s = self._rolled_s = -math.inf

    def update(self, frame: Frame, tray: Profile | None = None) -> Event | None:
        """`tray` is where the tray lies in this frame."""
        area = None if tray is None else tray.area
        if self._gate.opens_for(frame.thumb, self._watched(frame.thumb, area)):
            if self._looked is not None and frame.time_s - self._looked.time_s < LOOK_EVERY_S:
                return None
            self._look(frame, area)
        self._time_s = frame.time_s
        return Banked(frame.time_s) if tray and tray.bank and self._banks(tray) else self._decide(REST_S)

    def finish(self) -> Event | None:
        """The throw, if any, that was settling when the frames ran out."""
        return self._decide(LAST_REST_S, last=True)

    def cut(self) -> Event | None:
        """Like `finish`, but more frames of the same sitting may follow, on any clock and of any size."""
        event = self.finish()
        self._gate, self._tracker, self._looked, self._candidates = Gate(), Tracker(), None, {}
        return event

    def watch(
        self, frames: Iterable[Frame], tray_in: Callable[[Frame], Profile | None] = lambda _: None
    ) -> Iterator[tuple[Frame, Event | None]]:
        """Each frame with its throw, if any. When the frames break off, the last throw comes before the error."""
        frame = None
        try:
            for frame in frames:
                yield frame, self.update(frame, tray_in(frame))
        except InputError:
            yield from self._last_throw(frame)
            raise
        yield from self._last_throw(frame)

    def _last_throw(self, frame: Frame | None) -> Iterator[tuple[Frame, Event]]:
        if frame is not None and (reading := self.cut()) is not None:
            yield frame, reading

    @property
    def showing(self) -> Reading | None:
        """The last throw, with those of its pieces that still lie there, where they are now. For drawing."""
        if self._last is None:
            return None
        reading, anchors = self._last
        lying = ((piece, track, centre) for piece, (track, centre) in zip(reading.pieces, anchors, strict=True))
        pieces = (
            piece.shifted(*track.detection.centre - centre)
            for piece, track, centre in lying
            if track in self._tracker.tracks
        )
        return replace(reading, pieces=tuple(pieces))

    def _watched(self, thumb: Array, area: Array | None) -> Array | None:
        if area is None or self._looked is None:
            return None
        corners = np.rint(np.asarray(area) * thumb.shape[1] / self._looked.bgr.shape[1]).astype(np.int32)
        return cv2.fillPoly(np.zeros_like(thumb), [corners], 1).astype(bool)

    def _look(self, frame: Frame, area: Array | None) -> None:
        tracker, before = self._tracker, self._looked or frame
        if self._looked is None:
            self._started_s = frame.time_s
        detections, hands = self.reader.find(frame.bgr, area)
        detections = [detection for detection in detections if detection.score > TRACKED_SCORE]
        hands = self._hand_filter.update(frame.time_s, frame.bgr, hands)
        known = [track.detection for track in tracker.tracks]
        drift = camera_drift(before.thumb, frame.thumb, known, tracker.hands, frame.bgr.shape[1])
        if any(track.accounted for track in tracker.tracks):
            self._at_rest_s = self._time_s
        tracker.update(frame.time_s, frame.bgr, detections, hands, drift)
        resting = [track.detection for track in tracker.tracks if track.since_s < frame.time_s]
        if stirring(changes(before.thumb, frame.thumb), resting, hands, frame.bgr.shape[1], partial(covers, area)):
            self._stirred_s = frame.time_s
        if tracker.saw_rolling:
            self._rolled_s = frame.time_s
        if self._memory is not None:
            self._memory.follow(drift)
            if tracker.saw_rolling:
                self._memory.saw_rolling(resting, hands)
        self._in_bank = {  # a piece under a passing hand has not left, so it cannot arrive again when the hand goes
            spot: by_hand
            for spot, by_hand in self._in_bank.items()
            if hands.share(spot.centre, spot.diameter) > 0 or any(map(spot.same_as, detections))
        }
        self._looked, self._gate.seen, self._candidates = frame, frame.thumb, {}
        self.looks += 1

    def _banks(self, tray: Profile) -> bool:
        banks = False
        for track in self._tracker.tracks:
            spot, rests = (
                track.detection,
                not (track.accounted or track.held) and self._time_s - track.since_s >= REST_S,
            )
            is_new = rests and tray.in_bank(spot.centre) and not any(map(spot.same_as, self._in_bank))
            if is_new and self._looked and sift(self.reader.examiner.examine(self._looked.bgr, [spot]))[0]:
                self._in_bank[spot], self._candidates = track.from_hand, {}
                banks |= track.from_hand
        return banks

    def _decide(self, rest_s: float, last: bool = False) -> Reading | None:
        banked = [spot for spot, by_hand in self._in_bank.items() if by_hand]
        tracks = [track for track in self._tracker.tracks if not any(map(track.detection.same_as, banked))]
        if self._looked is None or not any(not t.accounted and self._time_s - t.since_s >= rest_s for t in tracks):
            return None
        bgr = self._looked.bgr
        if not self._candidates:
            found = self.reader.examiner.examine(bgr, [t.detection for t in tracks], [[*t.crops][:-1] for t in tracks])
            self._candidates = {t: f for t, f in zip(tracks, found, strict=True) if _sure(f) or not t.scenery}
        kept, _ = sift(self._candidates.values())
        pieces = {track: candidate for track, candidate in self._candidates.items() if candidate in kept}
        thrown = self._time_s - self._rolled_s < ROLLED_WITHIN_S
        things = []
        for track, candidate in self._candidates.items():
            if track in pieces:
                since_s = self._time_s if track.held else track.since_s
                things.append(Presence(since_s, not track.accounted, _sure(candidate)))
            elif self._time_s - track.since_s >= rest_s:
                track.accounted = True
                track.scenery |= not thrown
            elif track.detection.score > ROLLING_SCORE and not track.held:
                things.append(Presence(track.since_s, fresh=False, certain=False))
        short = self.count is not None and len(pieces) < self.count and not last
        if not is_rest(self._time_s, things, self._stirred_s, short, rest_s):
            return None
        if not thrown and not any(thing.fresh and thing.certain for thing in things):
            for track in [track for track in pieces if not track.accounted]:
                track.accounted = track.scenery = True
                del self._candidates[track]
            return None
        return self._report(bgr, pieces)

    def _report(self, bgr: Array, pieces: dict[Track, Candidate]) -> Reading | None:
        fresh = [track for track in pieces if not track.accounted]
        for track in fresh:
            track.accounted = True
        memory, candidates = self._memory, list(pieces.values())
        lost_for_s = max(track.since_s for track in fresh) - self._at_rest_s
        placed = all(track.from_hand for track in fresh)
        if memory is not None:
            if memory.recognises(bgr, [pieces[track] for track in fresh], lost_for_s):
                return None
            if placed and not memory.rolled and memory.has_faces(candidates):  # moved aside, or tidied
                return None
        self._memory = Memory(bgr, candidates)
        if self._live and all(track.since_s - self._started_s < REST_S for track in fresh):
            return None
        reading = self.reader.judge(bgr, list(self._candidates.values()), self.count, Reason.PLACED if placed else None)
        in_order = sorted(pieces, key=lambda track: tuple(track.detection.centre))  # as the reading lists them
        self._last = reading, [(track, track.detection.centre) for track in in_order]
        return replace(reading, time_s=self._time_s)
