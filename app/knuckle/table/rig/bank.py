"""The bank zone: a piece set down there by hand means "hold". One that rolls in does not."""

import math
from dataclasses import replace

import cv2
import numpy as np

from knuckle_calibration import Profile
from knuckle_vision.detection import Detection
from knuckle_vision.media.frames import Frame
from knuckle_vision.motion.gate import Gate
from knuckle_vision.motion.rest import REST_S
from knuckle_vision.motion.tracks import Track, Tracker
from knuckle_vision.motion.watcher import LOOK_EVERY_S
from knuckle_vision.reading import Piece, Reading
from knuckle_vision.still.judging import sift
from knuckle_vision.still.reader import Reader

_NO_DRIFT = np.eye(3)


class BankZone:
    """It follows pieces by itself, because to the watcher a piece that was only moved is nothing at all.

    Its models run only while the picture changes inside the zone.
    """

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._gate, self._tracker = Gate(), Tracker()
        self._looked: Frame | None = None
        self._lying: dict[Detection, bool] = {}  # what rests in the zone, and whether a hand put it there
        self._last_throw: tuple[Piece, ...] = ()

    def update(self, frame: Frame, profile: Profile | None) -> bool:
        """Whether a piece has just been set down in the zone."""
        if profile is None or profile.bank is None:
            self._lying, self._tracker.tracks = {}, []
            return False
        zone = np.rint(np.array(profile.bank) * frame.thumb.shape[1] / profile.size_wh[0]).astype(np.int32)
        if self._gate.opens_for(frame.thumb, cv2.fillPoly(np.zeros_like(frame.thumb), [zone], 1).astype(bool)):
            if self._looked is not None and frame.time_s - self._looked.time_s < LOOK_EVERY_S:
                return False
            self._look(frame, profile)
        rested = [t for t in self._tracker.tracks if not (t.accounted or t.held) and frame.time_s - t.since_s >= REST_S]
        return sum(map(self._settle, rested)) > 0

    def throw_in(self, reading: Reading) -> Reading | None:
        """The reading without pieces that were set down in the zone, or None if that is all that happened."""
        banked = [spot for spot, by_hand in self._lying.items() if by_hand]
        banked += [track.detection for track in self._tracker.tracks if track.from_hand and not track.accounted]
        others = tuple(piece for piece in reading.pieces if not any(_is_at(piece, spot) for spot in banked))
        last, self._last_throw = self._last_throw, others
        if len(others) < len(reading.pieces) and all(_lay_there(piece, last) for piece in others):
            return None
        return replace(reading, pieces=others)

    def _look(self, frame: Frame, profile: Profile) -> None:
        detections, hands = self._reader.find(frame.bgr)
        inside = [detection for detection in detections if profile.in_bank(detection.centre)]
        self._tracker.update(frame.time_s, frame.bgr, inside, hands, _NO_DRIFT)
        # A piece under a passing hand has not left, so it cannot arrive again when the hand goes.
        self._lying = {
            spot: by_hand
            for spot, by_hand in self._lying.items()
            if hands.share(spot.centre, spot.diameter) > 0 or any(map(spot.same_as, inside))
        }
        self._looked, self._gate.seen = frame, frame.thumb

    def _settle(self, track: Track) -> bool:
        track.accounted = True
        if self._looked is None or any(map(track.detection.same_as, self._lying)):
            return False
        pieces, _ = sift(self._reader.examiner.examine(self._looked.bgr, [track.detection]))
        if pieces:
            self._lying[track.detection] = track.from_hand
        return bool(pieces) and track.from_hand


def _centre(piece: Piece) -> tuple[float, float]:
    left, top, right, bottom = piece.box
    return (left + right) / 2, (top + bottom) / 2


def _is_at(piece: Piece, spot: Detection) -> bool:
    return math.dist(_centre(piece), spot.centre) < spot.diameter / 2


def _lay_there(piece: Piece, before: tuple[Piece, ...]) -> bool:
    reach_px = (piece.box[2] - piece.box[0]) / 2
    return any(old.value == piece.value and math.dist(_centre(old), _centre(piece)) < reach_px for old in before)
