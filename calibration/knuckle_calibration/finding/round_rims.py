"""The best ellipse round the picture's middle: a bowl, seen from above or from a little to one side."""

import math

import numpy as np

from knuckle_calibration.finding.edges import Edges
from knuckle_calibration.finding.rims import Rim, worth_per_px
from knuckle_calibration.geometry import Array

MOST_SEGMENTS, TRIES, SCORED, POLISHED = 220, 12_000, 500, 24
FLATTEST = 0.55  # (long**2 - short**2) / (long**2 + short**2) of a bowl seen from 57 degrees off vertical
SMALLEST_SHARE = 0.15  # of the picture's short side, as a radius
SEARCH_PX = np.arange(-3, 3.1, 0.75)  # how far a polishing step looks for the edge
GROWTHS = np.arange(1.03, 1.7, 0.03)
CURVE_COST = 0.04  # a little under what a box pays for its corners
POINTS, OUTLINE_POINTS = 144, 36

# An ellipse is the five numbers of  x² + y² + a(x² - y²) + 2bxy + cx + dy + e = 0,  which are linear to fit.


def best_round_rim(edges: Edges, segments: Array) -> Rim | None:
    ellipses = _guesses(edges, segments[:MOST_SEGMENTS])
    if not len(ellipses):
        return None
    ellipses = _polished(edges, ellipses[np.argsort(-_worth(edges, ellipses))[:POLISHED]])
    best = ellipses[_worth(edges, ellipses).argmax()]
    # The clearest circle is often the floor's, so the rim is also looked for outside it.
    points, _ = _trace(best[None], POINTS)
    middle = points.mean(1, keepdims=True)
    grown = _fit(middle + (points - middle) * GROWTHS[:, None, None], np.ones((len(GROWTHS), POINTS)))
    ellipses = np.vstack([best, _polished(edges, grown)])
    worths = _worth(edges, ellipses)
    return Rim(_trace(ellipses[[worths.argmax()]], OUTLINE_POINTS)[0][0], float(worths.max()), is_round=True)


def _guesses(edges: Edges, segments: Array) -> Array:
    """The ellipses that best touch three segments, out of many threes."""
    middles, spans = segments.mean(1), segments[:, 1] - segments[:, 0]
    ways = spans / np.linalg.norm(spans, axis=1, keepdims=True)
    around = np.abs((middles * ways).sum(1)) < 0.7 * np.linalg.norm(middles, axis=1)
    middles, ways = middles[around], ways[around]
    if len(middles) < 3:
        return np.empty((0, 5))
    threes = np.random.default_rng(0).integers(len(middles), size=(TRIES, 3))
    threes = threes[(np.abs((ways[threes] * np.roll(ways[threes], 1, 1)).sum(-1)) < 0.98).all(1)]
    points = np.concatenate([middles[threes] + ways[threes] * side for side in (-8, 8)], 1)
    ellipses = _fit(points, np.ones(points.shape[:2]))
    terms, squares = _terms(points)
    misfit = np.abs((terms @ ellipses[..., None])[..., 0] + squares).max(1)
    likely = _plausible(edges, ellipses)
    return np.asarray(ellipses[likely][np.argsort(misfit[likely])[:SCORED]])


def _terms(points: Array) -> tuple[Array, Array]:
    x, y = points[..., 0], points[..., 1]
    return np.stack([x * x - y * y, 2 * x * y, x, y, np.ones_like(x)], -1), x * x + y * y


def _fit(points: Array, weights: Array) -> Array:
    terms, squares = _terms(points)
    weighted = (terms * weights[..., None]).transpose(0, 2, 1)
    return np.asarray(np.linalg.solve(weighted @ terms + np.eye(5) * 1e-6, -weighted @ squares[..., None])[..., 0])


def _plausible(edges: Edges, ellipses: Array) -> Array:
    a, b, c, d, e = ellipses.T
    radius = np.sqrt(np.maximum((c * c + d * d) / 4 - e, 0))  # nearly
    sized = (radius > SMALLEST_SHARE * 2 * edges.half.min()) & (radius < 1.2 * edges.half.max())
    return np.asarray((np.hypot(a, b) < FLATTEST) & (e < 0) & sized)


def _trace(ellipses: Array, count: int) -> tuple[Array, Array]:
    """Points round each ellipse, and the outward normals there."""
    a, b, _, _, e = ellipses.T
    form = np.moveaxis(np.array([[1 + a, b], [b, 1 - a]]), -1, 0)
    middle = np.linalg.solve(form, -ellipses[:, 2:4, None] / 2)[..., 0]
    level = -(middle * ellipses[:, 2:4]).sum(1) / 2 - e
    angles = np.arange(count) * math.tau / count
    rays = np.stack([np.cos(angles), np.sin(angles)], -1)
    normals = rays @ form
    points = middle[:, None] + rays * np.sqrt(level[:, None] / (normals * rays).sum(-1))[..., None]
    return points, normals / np.linalg.norm(normals, axis=-1, keepdims=True)


def _steps_px(points: Array) -> Array:
    return np.asarray(np.linalg.norm(points - np.roll(points, 1, 1), axis=-1))


def _worth(edges: Edges, ellipses: Array) -> Array:
    points, normals = _trace(ellipses, POINTS)
    steps = _steps_px(points)
    return np.asarray((worth_per_px(edges, points, normals, float(np.median(steps))) * steps).sum(1) - CURVE_COST)


def _polished(edges: Edges, ellipses: Array) -> Array:
    """Pull each ellipse onto the edge nearest to it."""
    for _ in range(4):
        points, normals = _trace(ellipses, POINTS)
        step_px = float(np.median(_steps_px(points)))
        strengths = np.stack([edges.strength(points + normals * shift, normals, step_px) for shift in SEARCH_PX], -1)
        strengths *= 1 - 0.05 * np.abs(SEARCH_PX)
        fitted = _fit(points + normals * SEARCH_PX[strengths.argmax(-1), None], strengths.max(-1) ** 3 + 0.01)
        ellipses = np.where(_plausible(edges, fitted)[:, None], fitted, ellipses)
    return ellipses
