"""The best convex polygon round the picture's middle that straight edges make."""

import math
from operator import itemgetter

import numpy as np

from knuckle_calibration.finding.edges import Edges
from knuckle_calibration.finding.rims import Rim, worth_per_px
from knuckle_calibration.geometry import Array

MOST_SEGMENTS, MOST_LINES = 240, 110
STEP_PX = 2
CORNER_COST = 0.015  # without it an outline wanders from one scrap of pattern to the next
TURNS_DEG = (72, 108), (35, 76)  # at the corners of a box, and of a hexagon or an octagon, both in perspective
PUSHES_PX = np.arange(-3, 36, 1.5)  # how far out from the sides first found the rim is looked for
NEAREST_SHARE = 0.1  # of the picture's short side, from its middle to a tray's side


def best_straight_rim(edges: Edges, segments: Array) -> Rim | None:
    first = _best_polygon(edges, *_lines(edges, segments[:MOST_SEGMENTS]))
    if first is None:
        return None
    # The clearest polygon is often the floor, and a faint outer edge may have given no segment of its own.
    middles, angles = _sides(np.stack([first.outline, np.roll(first.outline, -1, 0)], 1))
    pushed = middles[:, None] + _normals(angles)[:, None] * PUSHES_PX[:, None]
    shown = edges.shows(pushed).ravel()
    return _best_polygon(edges, pushed.reshape(-1, 2)[shown], angles.repeat(len(PUSHES_PX))[shown]) or first


def _best_polygon(edges: Edges, anchors: Array, angles: Array) -> Rim | None:
    """Its sides lie on some of these lines, or on the picture's borders."""
    borders = np.arange(4) * math.pi / 2
    anchors, angles = np.vstack([anchors, _normals(borders) * edges.half]), np.concatenate([angles, borders])
    order = np.argsort(angles % math.tau)
    anchors, angles, is_border = anchors[order], angles[order] % math.tau, order >= len(order) - len(borders)

    longest_px = math.ceil(2 * math.hypot(*edges.half))
    along = np.arange(-longest_px, longest_px, STEP_PX)
    reach = (anchors * _normals(angles)).sum(1)
    totals = np.cumsum(worth_per_px(edges, *_paths(anchors, angles, along), STEP_PX), 1) * STEP_PX

    # A side's worth is its line's running total at one corner less that at the other, so each corner has a value.
    turn = (angles[None] - angles[:, None]) % math.tau
    with np.errstate(divide="ignore", invalid="ignore"):
        meets = (reach[None] - anchors @ _normals(angles).T) / np.sin(turn)  # how far along line i it meets line j
    meets = np.nan_to_num(meets).clip(along[0], along[-1])
    at_corner = np.take_along_axis(totals, ((meets - along[0]) / STEP_PX).astype(int), 1)
    convex = (meets > 0) & (meets.T < 0) & (np.sin(turn) > 0.1)
    values = np.where(convex, at_corner - at_corner.T - CORNER_COST, -np.inf)
    at_border, turn_deg = is_border[None] | is_border[:, None], np.degrees(turn)
    allowed = (at_border | ((low < turn_deg) & (turn_deg < high)) for low, high in TURNS_DEG)
    worth, sides = max((_best_cycle(np.where(corners, values, -np.inf)) for corners in allowed), key=itemgetter(0))
    if np.count_nonzero(~is_border[sides]) < 2:
        return None
    outline = anchors[sides] + _normals(angles[sides] + math.pi / 2) * meets[sides, np.roll(sides, -1)][:, None]
    return Rim(outline, worth, is_round=False)


def _normals(angles: Array) -> Array:
    return np.stack([np.cos(angles), np.sin(angles)], -1)


def _paths(anchors: Array, angles: Array, along: Array) -> tuple[Array, Array]:
    return anchors[:, None] + _normals(angles + math.pi / 2)[:, None] * along[:, None], _normals(angles)[:, None]


def _sides(segments: Array) -> tuple[Array, Array]:
    """Each segment as a line: its middle, and the angle of its outward normal."""
    middles, spans = segments.mean(1), segments[:, 1] - segments[:, 0]
    angles = np.arctan2(spans[:, 0], -spans[:, 1])
    return middles, angles + math.pi * ((middles * _normals(angles)).sum(1) < 0)


def _lines(edges: Edges, segments: Array) -> tuple[Array, Array]:
    """The likeliest lines, with no two alike."""
    anchors, angles = _sides(segments)
    far = (anchors * _normals(angles)).sum(1) > NEAREST_SHARE * 2 * edges.half.min()
    anchors, angles = anchors[far], angles[far]
    if not len(anchors):
        return anchors, angles
    # A short segment's angle is rough, so each is swung to where the longest edge lies along it.
    swings, along = np.radians(np.arange(-3, 3.1, 0.75)), np.arange(-120, 121, 4)
    tried = (angles[:, None] + swings).ravel()
    support = edges.belief(*_paths(anchors.repeat(len(swings), 0), tried, along), 4).sum(1).reshape(len(anchors), -1)
    angles = angles + swings[support.argmax(1)]
    offsets = np.abs(((anchors[:, None] - anchors[None]) * _normals(angles)[None]).sum(-1))
    same = (offsets < 1.2) & (np.cos(angles[:, None] - angles[None]) > math.cos(math.radians(2)))
    kept: list[int] = []
    for index in np.argsort(-support.max(1) / len(along) - edges.trayness.up_to(anchors)):
        if len(kept) < MOST_LINES and not same[index, kept].any():
            kept.append(index)
    return anchors[kept], angles[kept]


def _best_cycle(values: Array) -> tuple[float, Array]:
    """The rising sequence of indices whose steps, with the one from its last back to its first, are worth most."""
    count = len(values)
    best, before = np.where(np.eye(count), 0, -np.inf), np.zeros((count, count), int)  # by first and last index
    for last in range(1, count):
        routes = best[:last, :last] + values[:last, last]
        best[:last, last], before[:last, last] = routes.max(1), routes.argmax(1)
    closed = best + values.T
    first, last = divmod(int(closed.argmax()), count)
    cycle = [last]
    while cycle[-1] != first:
        cycle.append(before[first, cycle[-1]])
    return float(closed.max()), np.array(cycle[::-1])
