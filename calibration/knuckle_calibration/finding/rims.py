"""One measure for straight and round rims, so that the best of either kind can be compared."""

import math
from dataclasses import dataclass

import numpy as np

from knuckle_calibration.finding.edges import Edges
from knuckle_calibration.geometry import Array

UNSEEN_BELIEF = 0.3  # where a tray runs out of the picture
OUTER_BONUS = 0.85  # for each e-fold in radius, so that the outermost of a rim's several edges wins
USUAL_RADIUS, LARGEST_RADIUS = 0.7, 1.1  # in half short sides: where that bonus is nil, and where it stops growing
TRAYNESS_WEIGHT = 1.1  # lower, and the stripes of a tablecloth win; higher, and a shadow counts as tray


@dataclass(frozen=True)
class Rim:
    outline: Array  # relative to the picture's middle
    worth: float
    is_round: bool


def worth_per_px(edges: Edges, points: Array, normals: Array, step_px: float) -> Array:
    """What each point adds to an outline's worth.

    Points count by the angle that they span from the middle, so that a long outline has no edge over a short one.
    """
    shown = edges.shows(points)
    belief = np.where(shown, edges.belief(points, normals, step_px), UNSEEN_BELIEF)
    squares = (points**2).sum(-1) + 1
    bonus = OUTER_BONUS * np.log(np.minimum(np.sqrt(squares) / edges.half.min(), LARGEST_RADIUS) / USUAL_RADIUS)
    turns = (points * normals).sum(-1) / squares / math.tau
    return np.asarray((belief * (1 + bonus) + TRAYNESS_WEIGHT * edges.trayness.up_to(points)) * turns)


def clearness(edges: Edges, outline: Array, step_px: float = 2.0) -> float:
    """The mean belief in an edge along the part of an outline that is in the picture."""
    closed = np.vstack([outline, outline[:1]])
    travelled = np.concatenate([[0], np.linalg.norm(np.diff(closed, axis=0), axis=1).cumsum()])
    points = np.stack([np.interp(np.arange(0, travelled[-1], step_px), travelled, axis) for axis in closed.T], -1)
    ways = np.gradient(points, axis=0)
    normals = ways[:, ::-1] * (1, -1) / np.maximum(np.linalg.norm(ways, axis=1, keepdims=True), 1e-6)
    shown = edges.shows(points)
    belief = edges.belief(points[None], normals[None], step_px)[0]
    return float(belief[shown].sum() / max(shown.sum(), 1))
