"""Follows detections from look to look. A track lasts while its piece keeps its appearance.

A rolling or spinning piece looks different each time, so it starts a new track on every look. A resting
one keeps its track while the camera drifts or the light changes. A track's age is its time at rest.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from knuckle_models.classifier import cut_crop
from knuckle_models.runtime import Array
from knuckle_vision.detection import Detection
from knuckle_vision.motion.drift import carried
from knuckle_vision.motion.likeness import find_again, patch
from knuckle_vision.still.hands import Hands

SAME_LOOK = 0.88  # a correlation that a die turned by 10 degrees falls below
FASTEST_AT_REST = 2.0  # diameters a second, after the camera's own drift: a handheld camera over a plain table
RENEW_LOOK_S = 0.4  # after this long a track takes a new patch, so that slow changes of light and angle pass
UNSEEN_S = 1.0  # how long a track that looks the same outlives the segmenter's last sight of it
# A rocking piece looks much the same in its middle, but its outline swells and shrinks.
ROCKING_GROWTH, ROCKING_LOOK, LONGEST_ROCKING_S = 1.16, 0.98, 2.5
HELD_SHARE = 0.45  # of the ring round a piece that is hand
TOUCHED_SHARE = 0.3  # of a wider disc


@dataclass(eq=False)
class Track:
    detection: Detection
    since_s: float
    seen_s: float
    look: Array
    look_s: float
    look_diameter: float
    from_hand: bool  # a hand was on this spot as it came to rest
    held: bool = False
    accounted: bool = False  # it has been part of a rest already
    scenery: bool = False  # it was there before anything was thrown, and is not clearly a piece
    crops: deque[Array] = field(default_factory=lambda: deque(maxlen=3))

    def __post_init__(self) -> None:
        self._born_s, self._rest_diameter = self.since_s, self.detection.diameter

    def notice_rocking(self, likeness: float) -> None:
        """Start its rest again if its last detection shows that it still rocks."""
        small, large = sorted((self._rest_diameter, self.detection.diameter))
        settling = not self.accounted and self.seen_s - self._born_s < LONGEST_ROCKING_S
        if settling and likeness < ROCKING_LOOK and large > small * ROCKING_GROWTH:
            self.since_s, self._rest_diameter = self.seen_s, self.detection.diameter


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self.hands = Hands(np.zeros((1, 1), bool), 1)
        self.saw_rolling = False  # on the last look
        self._time_s = 0.0

    def update(self, time_s: float, bgr: Array, detections: Sequence[Detection], hands: Hands, drift: Array) -> None:
        unclaimed = list(detections)
        tracks: list[Track] = []
        for track in self.tracks:
            followed = self._follow(track, time_s, bgr, unclaimed, drift)
            if followed and not any(track.detection.same_as(other.detection) for other in tracks):
                tracks.append(track)
        for detection in unclaimed:
            centre, diameter = detection.centre, detection.diameter
            if not any(detection.same_as(track.detection) for track in tracks):
                touched = max(seen.share(centre, diameter) for seen in (self.hands, hands)) > TOUCHED_SHARE
                tracks.append(Track(detection, time_s, time_s, patch(bgr, centre, diameter), time_s, diameter, touched))
        for track in tracks:
            centre, diameter = track.detection.centre, track.detection.diameter
            track.held = hands.share(centre, diameter * 0.95, diameter * 0.5) > HELD_SHARE
            track.crops.append(cut_crop(bgr, centre, diameter))
        # A sure piece that was new on the look before, and has changed again, with no hand on it.
        fleeting = (t for t in self.tracks if t not in tracks and t.since_s == self._time_s and not t.accounted)
        self.saw_rolling = any(track.detection.score > 0.5 and not track.from_hand for track in fleeting)
        self.tracks, self.hands, self._time_s = tracks, hands, time_s

    def _follow(self, track: Track, time_s: float, bgr: Array, unclaimed: list[Detection], drift: Array) -> bool:
        diameter, expected = track.look_diameter, carried(track.detection.centre, drift)
        reach_px = diameter * (0.08 + FASTEST_AT_REST * min(time_s - self._time_s, 0.12))
        alike = (seen for seen in unclaimed if 1 / 1.5 < seen.diameter / diameter < 1.5)
        nearest = min(alike, key=lambda seen: math.dist(seen.centre, expected), default=None)
        if nearest is not None and math.dist(nearest.centre, expected) > reach_px + 0.1 * diameter:
            nearest = None
        likeness, centre = find_again(track.look, bgr, expected if nearest is None else nearest.centre, diameter)
        if likeness < SAME_LOOK or (nearest is None and time_s - track.seen_s > UNSEEN_S and not track.accounted):
            return False
        if nearest is None:
            track.detection = track.detection.shifted(centre - track.detection.centre)
        else:
            unclaimed.remove(nearest)
            track.detection, track.seen_s = nearest, time_s
            track.notice_rocking(likeness)
            if time_s - track.look_s > RENEW_LOOK_S:
                track.look, track.look_s = patch(bgr, nearest.centre, nearest.diameter), time_s
                track.look_diameter = nearest.diameter
        return True
