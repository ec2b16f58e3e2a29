"""Remembers the last rest, to tell a new throw from the same pieces seen again."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from knuckle_models.runtime import Array
from knuckle_vision.detection import Detection
from knuckle_vision.motion.drift import carried
from knuckle_vision.motion.likeness import find_again, patch
from knuckle_vision.still.examiner import Candidate
from knuckle_vision.still.hands import Hands

SAME_PIECE = 0.8  # a correlation; looser than a track's, since the light and the focus may have changed since
NUDGE_DIAMETERS = 1.2
JOLT_S = 0.7  # a piece that is back this soon, looking the same, was not picked up and thrown


def _face(candidate: Candidate) -> tuple[str, int]:
    return candidate.card.name, int(candidate.values.argmax())


class Memory:
    def __init__(self, bgr: Array, pieces: Sequence[Candidate]) -> None:
        self._bgr, self._pieces = bgr, pieces
        self._drift = np.eye(3)
        self._gone: set[Candidate] = set()
        self.rolled = False  # whether a piece has been seen rolling since

    def follow(self, drift: Array) -> None:
        self._drift = drift @ self._drift

    def saw_rolling(self, resting: Sequence[Detection], hands: Hands) -> None:
        """Pieces that are missing while one rolls were picked up: one that lands just as they lay is still new."""
        self.rolled = True
        for piece in self._pieces:
            centre, diameter = self._where(piece), piece.detection.diameter
            there = any(math.dist(centre, detection.centre) < diameter / 2 for detection in resting)
            if not there and hands.share(centre, diameter) == 0:
                self._gone.add(piece)

    def recognises(self, bgr: Array, pieces: Sequence[Candidate], lost_for_s: float) -> bool:
        """Whether each of these lay there already, though the rig may have been jolted or a piece nudged."""
        if all(self._lay_there(bgr, piece.detection, np.zeros(2)) for piece in pieces):
            return True
        if len(pieces) > 1 or lost_for_s < JOLT_S:
            jolts = (pieces[0].detection.centre - self._where(old) for old in self._pieces)
            if any(all(self._lay_there(bgr, piece.detection, jolt) for piece in pieces) for jolt in jolts):
                return True
        return not self.rolled and self.has_faces(pieces) and all(map(self._nudged, pieces))

    def has_faces(self, pieces: Sequence[Candidate]) -> bool:
        return Counter(map(_face, pieces)) <= Counter(map(_face, self._pieces))

    def _where(self, piece: Candidate) -> Array:
        return carried(piece.detection.centre, self._drift)

    def _lay_there(self, bgr: Array, detection: Detection, jolt: Array) -> bool:
        centre, diameter = detection.centre, detection.diameter
        if not jolt.any() and any(math.dist(centre, self._where(old)) < diameter / 2 for old in self._gone):
            return False
        then = carried(centre - jolt, np.linalg.inv(self._drift))
        return find_again(patch(bgr, centre, diameter), self._bgr, then, diameter, reach=0.3)[0] > SAME_PIECE

    def _nudged(self, piece: Candidate) -> bool:
        reach_px = piece.detection.diameter * NUDGE_DIAMETERS
        near = (old for old in self._pieces if math.dist(self._where(old), piece.detection.centre) < reach_px)
        return any(_face(old) == _face(piece) for old in near)
