"""Looks at the frames that have changed, and keeps the tracks up to date."""

import math
from collections.abc import Collection, Iterable

import cv2
import numpy as np

from knuckle_models.runtime import Array
from knuckle_models.segmenter import RAYS
from knuckle_vision.detection import Detection
from knuckle_vision.media.frames import Frame
from knuckle_vision.media.resizing import shrink
from knuckle_vision.motion.gate import CHANGED_PIXELS, changes
from knuckle_vision.motion.hand_filter import HandFilter
from knuckle_vision.motion.registration import Motion, register
from knuckle_vision.motion.tracks import Track, Tracker, as_xy
from knuckle_vision.rig.knowledge import Rig
from knuckle_vision.still.hands import Hands
from knuckle_vision.still.reader import Reader

LOOK_EVERY_S = 0.081  # while things change; just under the 1/12 s between a phone's frames, so that none is skipped
TRACKED_SCORE = 0.22  # a video has many frames in which to catch a faint piece
CAMERA_SHARE = 0.02  # of the picture; with less of it changed, the camera has not moved
PIECE_PX = 32  # pieces that are known to be larger are looked for in a smaller picture, which is quicker
STRANGER_SCORE = 0.5  # of something that only the empty tray gave away


class Observer:
    """`rig` is None if nothing is to be learnt. It is used only while the camera is known to be `fixed`."""

    def __init__(self, reader: Reader, rig: Rig | None) -> None:
        self.reader, self.rig, self.fixed = reader, rig, False
        self.tracker = Tracker(rocks=not all(card.flat_topped for card in reader.cards))
        self.frame: Frame | None = None  # the last that was looked at
        self.changed_s = self._compared_s = -math.inf
        self.looks = 0
        self._hand_filter, self._studied, self._cut = HandFilter(), False, False

    def update(
        self, frame: Frame, time_s: float, area: Array | None, seen: Collection[int], known: Collection[int]
    ) -> bool:
        """Whether the tracks are true of this frame. `seen` and `known` are as the tracker takes them."""
        before, due = self.frame, time_s - self._compared_s >= LOOK_EVERY_S
        settling = self._compared_s > self.changed_s and any(track.id not in seen for track in self.tracker.tracks)
        if not (due or settling or self._cut):
            return False
        self._compared_s = time_s if due else self._compared_s
        if before is None or self._cut or before.thumb.shape != frame.thumb.shape:
            self.tracker.forget(1 if before is None else frame.bgr.shape[1] / before.bgr.shape[1])
            self.fixed = self._cut = False
            self._look(frame, time_s, area, Motion(), seen, known)
            return True
        changed = changes(before.thumb, frame.thumb)
        if np.count_nonzero(changed if area is None else changed & self._within(before, area)) >= CHANGED_PIXELS:
            self._look(frame, time_s, area, self._drift(before, frame, changed), seen, known)
        elif not self._studied:
            self._study(before, area, seen, known)
        return True

    def cut(self) -> None:
        self._cut = True

    def _drift(self, before: Frame, frame: Frame, changed: Array) -> Motion:
        if np.count_nonzero(changed) < CAMERA_SHARE * changed.size:
            return Motion()
        table = self._clear_of(before, self.tracker.tracks)
        return register(before.thumb, frame.thumb, table).scaled(1 / _thumb_scale(before))

    def _look(
        self,
        frame: Frame,
        time_s: float,
        area: Array | None,
        drift: Motion,
        seen: Collection[int],
        known: Collection[int],
    ) -> None:
        detections, hands = self._find(frame.bgr, area)
        hands = self._hand_filter.update(time_s, frame.bgr, hands)
        self.tracker.update(time_s, frame.bgr, detections, hands, drift, seen, known)
        self.frame, self._studied = frame, False
        self.changed_s = self._compared_s = time_s
        self.fixed &= drift == Motion()
        self.looks += 1

    def _find(self, bgr: Array, area: Array | None) -> tuple[list[Detection], Hands]:
        share = self.rig and self.rig.diameter(self.reader.kinds)
        scale = min(1.0, PIECE_PX / (share * max(bgr.shape))) if share else 1.0
        small = shrink(bgr, scale) if scale < 1 else bgr
        found, hands = self.reader.find(small, None if area is None else area * scale, are_pieces=lambda _: bool(share))
        detections = [Detection.of(one.score, one.outline / scale) for one in found if one.score > TRACKED_SCORE]
        return detections, Hands(hands.mask, hands.cell_px / scale)

    def _study(self, frame: Frame, area: Array | None, seen: Collection[int], known: Collection[int]) -> None:
        """Once for each still picture: notice what the detector missed, and learn the tray from the rest."""
        self._studied = self.fixed = True
        if self.rig is None:
            return
        scale, within = _thumb_scale(frame), self._within(frame, area)
        share, tray = self.rig.diameter(self.reader.kinds), self.rig.tray
        unexplained = within & self._clear_of(frame, self.tracker.tracks)
        if share and tray and (tray := tray.seen_in(frame.thumb, unexplained)):
            diameter = share * max(frame.bgr.shape)
            middles = tray.strangers(frame.thumb, unexplained, diameter * scale)
            strangers = [Detection.of(STRANGER_SCORE, middle / scale + RAYS * diameter / 2) for middle in middles]
            self.tracker.add(self.changed_s, frame.bgr, strangers, seen, detected=False)
        pieces = (track for track in self.tracker.tracks if track.id in known or track.id not in seen)
        self.rig = self.rig.after_still(frame.thumb, within & self._clear_of(frame, pieces))

    def _clear_of(self, frame: Frame, tracks: Iterable[Track]) -> Array:
        """A mask of the thumb without hands, these tracks, and the shadows of either."""
        scale, hands = _thumb_scale(frame), cv2.dilate(self.tracker.hands.mask.astype(np.uint8), np.ones((5, 5)))
        clear = 1 - cv2.resize(hands, frame.thumb.shape[::-1], interpolation=cv2.INTER_NEAREST)
        for track in tracks:
            centre = np.rint(as_xy(track.centre) * scale).astype(int).tolist()
            cv2.circle(clear, centre, round(track.diameter * scale * 0.9) + 2, 0, -1)
        return np.asarray(clear > 0)

    @staticmethod
    def _within(frame: Frame, area: Array | None) -> Array:
        if area is None:
            return np.ones(frame.thumb.shape, bool)
        corners = np.rint(area * _thumb_scale(frame)).astype(np.int32)
        return cv2.fillPoly(np.zeros_like(frame.thumb), [corners], 1).astype(bool)


def _thumb_scale(frame: Frame) -> float:
    return float(frame.thumb.shape[1] / frame.bgr.shape[1])
