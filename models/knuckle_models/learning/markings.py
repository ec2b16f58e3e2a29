"""Compares the markings on top of pieces, however they are turned.

A piece is taken as a sphere, and its top is sampled on rings. Turning the piece on the table then only slides the
samples round the rings, so one Fourier transform tries every angle. `tilt` is the camera's angle from overhead, in
radians: the further it leans, the higher in the picture a piece's top lies.
"""

import math
from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from knuckle_models.classifier import cut_square
from knuckle_models.runtime import Array

DIAMETER_PX, SIDE_PX = 64, 80  # of a piece, and of the square cut round it
RADIUS = 0.46  # of the sphere, in the piece's diameters: its faces lie a little inside its corners
MIDDLE = slice(26, 54)  # of that square
RINGS, ANGLES = 8, 40
REACH = math.radians(45)  # from the top; further down are other faces
# Markings lie between these blurs: finer is noise, and coarser is lighting. A smaller piece goes by its own pixels.
BLURS_PX = 0.7, 2.0
# An outline is seldom exact, so a piece is tried at each of these shifts right and down, in pixels, and zooms.
_STEPS_PX = range(-6, 7, 2)
_SHIFTS_PX = [(x, y) for x in _STEPS_PX for y in _STEPS_PX if math.hypot(x, y) < 7]
VIEWS = np.array([(x, y, zoom) for x, y in _SHIFTS_PX for zoom in (0.88, 1, 1.14)])
_AS_CUT = np.array([(0, 0, 1)])
_UNIT = np.eye(ANGLES // 2 + 1)
_INVERSE = np.hstack([np.fft.irfft(_UNIT, axis=0), np.fft.irfft(1j * _UNIT, axis=0)]).astype(np.float32)


def cut_markings(bgr: Array, centre: Array, diameter: float) -> tuple[Array, Array]:
    """A piece's fine detail in grey, and the colour of its middle as Lab's a and b, which a shadow hardly changes."""
    square = cut_square(bgr, centre, diameter * SIDE_PX / DIAMETER_PX, SIDE_PX)
    grey = cv2.cvtColor(square, cv2.COLOR_BGR2GRAY).astype(np.float32)
    fine, coarse = (cv2.GaussianBlur(grey, (0, 0), blur * max(1, DIAMETER_PX / diameter)) for blur in BLURS_PX)
    middle = cv2.cvtColor(square[MIDDLE, MIDDLE], cv2.COLOR_BGR2Lab)
    return fine - coarse, middle[..., 1:].mean((0, 1), np.float32)


def tipping(tilt: float) -> Array:
    """The rotation from a view from overhead to one at `tilt`. Its axes are right, down, and toward the camera."""
    return np.array([[1, 0, 0], [0, math.cos(tilt), -math.sin(tilt)], [0, math.sin(tilt), math.cos(tilt)]])


class Gallery:
    """The markings of some pieces, ready to be compared with."""

    def __init__(self, markings: Sequence[Array], tilt: float) -> None:
        self._tilt = tilt
        self._spectra = np.zeros((len(_UNIT), RINGS, len(markings)), np.complex64)
        for index, one in enumerate(markings):
            self._spectra[..., index] = _spectra(one, tilt, _AS_CUT)[:, 0].conj()

    def likeness(self, markings: Array, first: int | None = None) -> Array:
        """The correlation with each of these, or with the `first` few, at the view and angle where it is greatest."""
        products = (_spectra(markings, self._tilt, VIEWS) @ self._spectra[..., :first]).reshape(len(_UNIT), -1)
        correlations = _INVERSE @ np.concatenate([products.real, products.imag])
        return np.asarray(correlations.reshape(ANGLES * len(VIEWS), -1).max(0))


def _spectra(markings: Array, tilt: float, views: Array) -> Array:
    """The Fourier transform round each ring, as (frequency, view, ring)."""
    places, weights = _rings(tilt)
    grid = (places * views[:, 2, None, None] + views[:, None, :2] + (SIDE_PX - 1) / 2).astype(np.float32)
    samples = cv2.remap(markings, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR) * weights
    samples = samples / (np.linalg.norm(samples, axis=1, keepdims=True) + 1e-6)
    return np.ascontiguousarray(np.fft.rfft(samples.reshape(-1, RINGS, ANGLES)).transpose(2, 0, 1), np.complex64)


@cache
def _rings(tilt: float) -> tuple[Array, Array]:
    """Where each sample lies, in pixels from the piece's centre, and how much it counts."""
    down = np.repeat((np.arange(RINGS) + 0.5) * REACH / RINGS, ANGLES)
    around = np.tile(np.arange(ANGLES) * 2 * np.pi / ANGLES, RINGS)
    points = np.column_stack([np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), np.cos(down)])
    points = points @ tipping(tilt).T
    facing = (points[:, 2] * 3 - 1).clip(0, 1)  # what is seen edge on does not count, and a wider ring has more area
    return points[:, :2] * RADIUS * DIAMETER_PX, (facing * np.sqrt(np.sin(down))).astype(np.float32)
