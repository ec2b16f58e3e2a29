"""Outlines the piece that a person has clicked on."""

from collections.abc import Callable, Iterator, Sequence

import cv2
import numpy as np

from knuckle_models.runtime import Array
from knuckle_training.datasets import Label
from knuckle_vision.detection import Detection
from knuckle_vision.still.reader import Reader

WINDOW_PX = 128
SIDE_OVER_PIECE = 3  # a window then shows the piece at a size that the segmenter knows well
SHARES = 1 / 16, 1 / 8, 1 / 4  # of the picture's shorter side: the other sizes to try
SIZE_RANGE = 0.55, 1.8  # of a usual piece's

Look = Callable[[Reader, Array], list[Detection]]


def outline_at(reader: Reader, bgr: Array, point: Array, usual_px: Sequence[float | None]) -> Detection | None:
    """A closer look by the segmenter, or failing that, whatever stands out from its surroundings by colour.

    Pieces of the usual sizes are looked for first.
    """
    if not ((point >= 0) & (point <= bgr.shape[1::-1])).all():
        return None
    usual, others = [*filter(None, usual_px)], [min(bgr.shape[:2]) * share for share in SHARES]
    for look, sizes in (_by_segmenter, usual[:1]), (_by_segmenter, usual[1:] + others), (_by_colour, usual or others):
        found = [
            one
            for size_px in sizes
            for one in _in_window(look, reader, bgr, point, size_px)
            if SIZE_RANGE[0] < one.diameter / size_px < SIZE_RANGE[1]
            and cv2.pointPolygonTest(one.outline.astype(np.float32), point.tolist(), False) >= 0
        ]
        if found:
            return max(found, key=lambda one: one.score)
    return None


def usual_size(labels: Sequence[Label]) -> float | None:
    sides = [np.ptp(np.reshape(label.box, (2, 2)), axis=0).max() for label in labels]
    return float(np.median(sides)) if sides else None


def _in_window(look: Look, reader: Reader, bgr: Array, point: Array, size_px: float) -> Iterator[Detection]:
    side = max(8, round(size_px * SIDE_OVER_PIECE))
    window = cv2.getRectSubPix(bgr, (side, side), point.tolist())
    window = cv2.resize(window, (WINDOW_PX, WINDOW_PX), interpolation=cv2.INTER_AREA)
    for one in look(reader, window):
        yield Detection.of(one.score, (one.outline / WINDOW_PX - 0.5) * side + point)


def _by_segmenter(reader: Reader, window: Array) -> list[Detection]:
    return reader.find(window)[0]


def _by_colour(_: Reader, window: Array) -> list[Detection]:
    """GrabCut, told that the click is on the piece and that the window's rim is not. A rounder blob scores higher."""
    marks, middle = np.full(window.shape[:2], cv2.GC_BGD, np.uint8), (WINDOW_PX // 2,) * 2
    for radius, mark in (1.2, cv2.GC_PR_BGD), (0.4, cv2.GC_PR_FGD), (0.1, cv2.GC_FGD):
        cv2.circle(marks, middle, round(radius * WINDOW_PX / SIDE_OVER_PIECE), mark, cv2.FILLED)
    cv2.setRNGSeed(0)
    cv2.grabCut(window, marks, (0, 0, 1, 1), np.zeros((1, 65)), np.zeros((1, 65)), 2, cv2.GC_INIT_WITH_MASK)
    blob = cv2.morphologyEx(marks & 1, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    found = []
    for contour in cv2.findContours(blob, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        hull = cv2.convexHull(contour).reshape(-1, 2)
        found.append(Detection.of(cv2.contourArea(contour) / (np.ptp(hull, axis=0).max() + 1) ** 2, hull + 0.5))
    return found
