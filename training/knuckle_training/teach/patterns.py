"""Compares the markings of pieces at every angle, with no network."""

import cv2
import numpy as np

from knuckle_models.classifier import CROP_MARGIN, CROP_PX
from knuckle_training.scenes import Array

RINGS, ANGLES = 12, 60
REACH_PX = 0.85 * CROP_PX / CROP_MARGIN / 2  # short of the piece's edge, so that the table does not count
BLURS_PX = 1.2, 4.0  # markings are what lies between these: finer is noise, coarser is lighting
SHIFTS_PX = [(x, y) for x in (-2.5, 0, 2.5) for y in (-2.5, 0, 2.5)]  # an outline's centre is this far out
UPRIGHT_STEPS = 3  # of ANGLES, to either side

_RADII = (np.arange(RINGS) + 0.5) * REACH_PX / RINGS
_TURNS = np.arange(ANGLES) * 2 * np.pi / ANGLES
_GRID = np.stack([np.outer(_RADII, np.cos(_TURNS)), np.outer(_RADII, np.sin(_TURNS))], -1) + (CROP_PX - 1) / 2


class Patterns:
    """The markings of some crops, ready to be compared with others."""

    def __init__(self, crops: Array) -> None:
        self._spectra = np.concatenate([_spectra(crop, [(0, 0)]) for crop in crops]).transpose(1, 2, 0).conj()

    def likeness(self, crops: Array) -> tuple[Array, Array]:
        """The correlation of each crop (a row) with each of these: at the best angle, and left about upright."""
        by_angle = (np.fft.irfft(_spectra(crop, SHIFTS_PX).swapaxes(0, 1) @ self._spectra, axis=0) for crop in crops)
        near = np.arange(-UPRIGHT_STEPS, UPRIGHT_STEPS + 1)
        turned, upright = zip(*((one.max((0, 1)), one[near].max((0, 1))) for one in by_angle), strict=True)
        return np.array(turned), np.array(upright)


def _spectra(crop: Array, shifts_px: list[tuple[float, float]]) -> Array:
    """For each shift, the Fourier transform round each ring, as (shift, frequency, ring)."""
    grey = cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY).astype(np.float32)
    fine, coarse = (cv2.GaussianBlur(grey, (0, 0), blur) for blur in BLURS_PX)
    grid = (_GRID + np.array(shifts_px)[:, None, None]).astype(np.float32).reshape(-1, ANGLES, 2)
    rings = cv2.remap(fine - coarse, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR).reshape(-1, RINGS, ANGLES)
    rings = (rings - rings.mean((1, 2), keepdims=True)) * np.sqrt(_RADII)[:, None]  # an outer ring has more area
    rings /= np.linalg.norm(rings, axis=(1, 2), keepdims=True) + 1e-6
    return np.fft.rfft(rings).swapaxes(1, 2).astype(np.complex64)
