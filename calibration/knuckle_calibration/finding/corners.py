"""Rounds the corners of a box that has round ones."""

import math

import numpy as np

from knuckle_calibration.finding.edges import Edges
from knuckle_calibration.finding.rims import clearness
from knuckle_calibration.geometry import Array

RADIUS_SHARES = np.arange(0.1, 0.41, 0.025)  # of the shortest side; a smaller radius is not worth the extra handles
CLEARER_BY = 0.02
_BULGE = 1 - math.sqrt(0.5)  # how far from each side the middle of a quarter circle lies, in radii


def with_its_corners(edges: Edges, polygon: Array) -> Array:
    """The polygon with three points for each corner, if the picture shows that they are round."""
    if len(polygon) != 4 or not edges.shows(polygon).all():
        return polygon
    sides = np.roll(polygon, -1, 0) - polygon
    lengths = np.linalg.norm(sides, axis=1, keepdims=True)
    onward = sides / lengths
    back = -np.roll(onward, 1, 0)
    arcs = np.stack([back, (back + onward) * _BULGE, onward], 1)
    rounded = ((polygon[:, None] + arcs * share * lengths.min()).reshape(-1, 2) for share in RADIUS_SHARES)
    best = max(rounded, key=lambda outline: clearness(edges, outline))
    return best if clearness(edges, best) > clearness(edges, polygon) + CLEARER_BY else polygon
