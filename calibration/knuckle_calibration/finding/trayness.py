"""How much each part of a picture looks like its middle, which is tray, and unlike its border, which is table."""

import math

import cv2
import numpy as np

from knuckle_calibration.geometry import Array, fitted, size_of

COARSE_PX = 160
SAMPLES = 128
BORDER_SHARE, MIDDLE_SHARE = 0.06, 0.22  # of the short side
LIKENESS = 0.3, 5.0, 5.0, 0.45  # differences that still look alike: log lightness, a, b and log roughness
PATTERN_SPREAD = 2.0  # on a table more varied than this many likenesses, more looks alike
UNFAMILIAR = 0.004  # a look rarer than this in both places is neither, as a rim or a shadow may be
SHADES = 0.35, 0.5, 0.65, 0.8  # how bright the table may be in the tray's shadow
SHADOW_SHARE = 0.3  # how much of the table is taken to lie in it
RAYS = 360


class Trayness:
    def __init__(self, lab: Array, roughness: Array) -> None:
        looks = _looks(lab, roughness)
        half = np.array(looks.shape[:2]) / 2
        offsets = np.abs(np.moveaxis(np.indices(looks.shape[:2]), 0, -1) + 0.5 - half)
        border = (half - offsets).min(-1) < BORDER_SHARE * 2 * half.min()
        spread = np.maximum(1, looks[border].std(0) / PATTERN_SPREAD)
        shaded = np.concatenate([_looks(lab * shade, roughness * shade)[border] for shade in SHADES]) / spread
        looks /= spread
        table = _familiarity(looks, looks[border]) + SHADOW_SHARE * _familiarity(looks, shaded)
        tray = _familiarity(looks, looks[np.linalg.norm(offsets, axis=-1) < MIDDLE_SHARE * 2 * half.min()])
        # From -1 for table to 1 for tray.
        self.leaning = cv2.resize((tray - table + UNFAMILIAR / 2) / (tray + table + UNFAMILIAR), size_of(lab))
        radius = math.ceil(math.hypot(*size_of(lab)) / 2)
        middle = lab.shape[1] / 2, lab.shape[0] / 2
        rays = cv2.warpPolar(self.leaning, (radius, RAYS), middle, radius, cv2.INTER_LINEAR | cv2.WARP_FILL_OUTLIERS)
        self._totals = np.cumsum(rays, 1) / min(middle)

    def up_to(self, points: Array) -> Array:
        """The tray less the table that lies between the picture's middle and each point, in half short sides."""
        x, y = points[..., 0], points[..., 1]
        ray = (np.arctan2(y, x) / math.tau * RAYS).astype(int) % RAYS
        return np.asarray(self._totals[ray, np.minimum(np.hypot(x, y).astype(int), self._totals.shape[1] - 1)])


def _looks(lab: Array, roughness: Array) -> Array:
    looks = np.dstack([np.log(lab[..., 0] + 20), lab[..., 1], lab[..., 2], np.log(roughness)])
    return np.asarray(fitted(looks.astype(np.float32), COARSE_PX) / np.array(LIKENESS, np.float32))


def _familiarity(looks: Array, known: Array) -> Array:
    """How common each pixel's look is among the known ones."""
    samples = np.random.default_rng(0).choice(known, SAMPLES)
    squares = (looks**2).sum(-1, keepdims=True) + (samples**2).sum(-1) - 2 * looks @ samples.T
    return np.asarray(np.exp(-np.minimum(squares, 40) / 2).mean(-1))
