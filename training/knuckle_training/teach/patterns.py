"""Compares the markings of pieces however they are turned, with no network."""

from collections.abc import Sequence

import cv2
import numpy as np

from knuckle_models.classifier import CROP_MARGIN, CROP_PX
from knuckle_training.scenes import Array
from knuckle_training.teach import sphere
from knuckle_vision.reading import Value

RINGS, ANGLES = 10, 48
REACH = np.radians(60)  # from the top of the piece; further down there is more table than piece
BLURS_PX = 0.7, 3.0  # markings are what lies between these: finer is noise, coarser is lighting
SHIFTS_PX = [(x, y) for x in (-2, 0, 2) for y in (-3, -1, 1, 3)]  # a piece's top is this far from where it should be
TILTS = np.radians([0, 15, 30, 45])
MOST_COMPARED = 120  # crops, in finding the tilt
CLEARLY_BETTER = 0.1  # the further share of crops that a tilt must match rightly to be believed


class Patterns:
    """The markings of some crops, on rings round the top of each piece as a camera at `tilt` sees them."""

    def __init__(self, crops: Array, tilt: float) -> None:
        down, around = np.meshgrid(
            (np.arange(RINGS) + 0.5) * REACH / RINGS, np.arange(ANGLES) * 2 * np.pi / ANGLES, indexing="ij"
        )
        points = np.stack([np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), np.cos(down)], -1)
        points = points @ sphere.tipping(tilt).T
        self._places = points[..., :2] * sphere.RADIUS * CROP_PX / CROP_MARGIN + (CROP_PX - 1) / 2
        facing = (points[..., 2] * 3 - 1).clip(0, 1)  # what is seen edge on does not count
        self._weights = (facing * np.sqrt(np.sin(down))).astype(np.float32)  # and a wider ring has more area
        self._own = np.concatenate([self._spectra(crop, [(0, 0)]) for crop in crops]).transpose(1, 2, 0).conj()

    def likeness(self, crops: Array) -> Array:
        """The correlation of each crop (a row) with each of these, at the angle and shift where it is greatest."""
        products = (self._spectra(crop, SHIFTS_PX).swapaxes(0, 1) @ self._own for crop in crops)
        return np.array([np.fft.irfft(product, axis=0).max((0, 1)) for product in products])

    def _spectra(self, crop: Array, shifts_px: Sequence[tuple[int, int]]) -> Array:
        """For each shift, the Fourier transform round each ring, as (shift, frequency, ring)."""
        grey = cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY).astype(np.float32)
        fine, coarse = (cv2.GaussianBlur(grey, (0, 0), blur) for blur in BLURS_PX)
        grid = (self._places + np.array(shifts_px)[:, None, None]).astype(np.float32).reshape(-1, ANGLES, 2)
        rings = cv2.remap(fine - coarse, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR).reshape(-1, RINGS, ANGLES)
        rings = rings * self._weights
        rings /= np.linalg.norm(rings, axis=(1, 2), keepdims=True) + 1e-6
        return np.fft.rfft(rings).swapaxes(1, 2).astype(np.complex64)


def find_tilt(crops: Array, values: Sequence[Value]) -> float:
    """The camera's angle from overhead: the middle of those at which a crop's best match more often has its value."""
    names = np.array([str(value) for value in values])
    asked = np.arange(len(crops))[:: -(-len(crops) // MOST_COMPARED)]

    def matched(tilt: float) -> float:
        likeness = Patterns(crops, tilt).likeness(crops[asked])
        likeness[np.arange(len(asked)), asked] = -1
        return float(np.mean(names[likeness.argmax(1)] == names[asked]))

    shares = np.array([matched(tilt) for tilt in TILTS])
    gains = (shares - shares[0]).clip(0)
    believed = gains.max() > max(CLEARLY_BETTER, 1 / np.sqrt(len(asked)))
    return float(np.average(TILTS, weights=gains)) if believed else 0.0
