"""Finds a tray or a bowl in a picture, from its edges alone. It needs no empty picture and no colour."""

from dataclasses import dataclass

import numpy as np

from knuckle_calibration.finding.corners import with_its_corners
from knuckle_calibration.finding.edges import Edges
from knuckle_calibration.finding.rims import clearness
from knuckle_calibration.finding.round_rims import best_round_rim
from knuckle_calibration.finding.straight_rims import best_straight_rim
from knuckle_calibration.geometry import Array, Polygon, as_polygon, fitted, size_of

WORK_PX = 480  # on the long side
LEAST_SIDE_PX = 64
# No tray is better than a wrong one, which would hide pieces. Shadows and rows of dice stay under these.
GOOD_WORTH, FAIRLY_CLEAR, VERY_CLEAR = 0.95, 0.68, 0.86


@dataclass(frozen=True)
class Tray:
    outline: Polygon  # the outside of the rim: a straight-sided tray's corners, or points round a bowl
    is_round: bool


def find_tray(bgr: Array) -> Tray | None:
    """The tray that covers the picture's middle, in the picture's own pixels, or None if nothing looks like one."""
    small = fitted(bgr, WORK_PX)
    if min(*size_of(small), *size_of(bgr)) < LEAST_SIDE_PX:
        return None
    edges = Edges(small)
    segments = edges.segments()
    rims = (rim for search in (best_straight_rim, best_round_rim) if (rim := search(edges, segments)) is not None)
    best = max(rims, key=lambda rim: rim.worth, default=None)
    if best is None or clearness(edges, best.outline) < (FAIRLY_CLEAR if best.worth > GOOD_WORTH else VERY_CLEAR):
        return None
    outline = ((best.outline if best.is_round else with_its_corners(edges, best.outline)) + edges.half) * np.divide(
        size_of(bgr), size_of(small)
    )
    return Tray(as_polygon(outline), best.is_round)
