"""Millimetres and lens distortion, from one picture of the marker sheet."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from knuckle_calibration.geometry import Array, Size, as_grey, fitted, size_of
from knuckle_calibration.lens import STRONGEST_LENS, straightened
from knuckle_calibration.profile.profile import Profile
from knuckle_calibration.sheet.board import board

LARGEST_PX = 2400  # a larger picture only takes longer
LEAST_CORNERS, LEAST_ROWS = 12, 3
WORST_MISFIT_MM = 0.5  # a sheet that fits worse than this is creased or curled
LENS_STEP = 0.005
LOOSEST_LENS = 0.015  # as a standard error; a sheet that is small in the picture says little about the lens


@dataclass(frozen=True, eq=False)
class SheetFit:
    size_wh: Size
    corners: int
    misfit_mm: float
    lens: float | None
    to_mm: Array  # the homography from straightened pixels to the sheet

    def mm_per_px(self, point: Array) -> float:
        """The scale at a pixel. Where a tilted camera makes it differ by direction, this is the geometric mean."""
        depth = self.to_mm[2] @ (*straightened(point, self.lens or 0, self.size_wh), 1)
        return math.sqrt(abs(np.linalg.det(self.to_mm) / depth**3))

    def applied_to(self, profile: Profile) -> Profile:
        """The profile, with the scale in its tray's middle and the lens."""
        profile = profile.for_size(self.size_wh)
        return replace(profile, mm_per_px=self.mm_per_px(profile.area.mean(0)), lens=self.lens)


def fit_sheet(picture: Array) -> SheetFit | None:
    """None unless enough of a flat sheet is in the picture."""
    pixels, places_mm = _corners(picture)
    if len(pixels) < LEAST_CORNERS or min(len(np.unique(axis)) for axis in places_mm.T) < LEAST_ROWS:
        return None
    size_wh = size_of(picture)
    lenses = np.arange(-STRONGEST_LENS + LENS_STEP, STRONGEST_LENS, LENS_STEP)
    misfits = np.array([_flatten(straightened(pixels, lens, size_wh), places_mm)[1] for lens in lenses])
    # These lenses fit within one standard error of the best, given two numbers a corner and nine fitted.
    likely = lenses[misfits**2 <= misfits.min() ** 2 * (1 + 1 / (2 * len(pixels) - 9))]
    lens = round(float(likely.mean()), 4) if np.ptp(likely) / 2 <= LOOSEST_LENS else None
    to_mm, misfit_mm = _flatten(straightened(pixels, lens or 0, size_wh), places_mm)
    return SheetFit(size_wh, len(pixels), misfit_mm, lens, to_mm) if misfit_mm <= WORST_MISFIT_MM else None


def _corners(picture: Array) -> tuple[Array, Array]:
    """Where the board's corners are in the picture, and on the sheet."""
    grey, sheet = as_grey(fitted(picture, min(max(size_of(picture)), LARGEST_PX))), board()
    found, numbers, _, _ = cv2.aruco.CharucoDetector(sheet).detectBoard(grey)
    if found is None or numbers is None:
        return np.empty((0, 2)), np.empty((0, 2))
    pixels = found.reshape(-1, 2) * np.divide(size_of(picture), size_of(grey))
    return pixels, np.asarray(sheet.getChessboardCorners(), float).reshape(-1, 3)[numbers.ravel().astype(int), :2]


def _flatten(pixels: Array, places_mm: Array) -> tuple[Array, float]:
    """The best homography, and its root-mean-square error in mm."""
    to_mm, _ = cv2.findHomography(pixels, places_mm)
    if to_mm is None:
        return np.eye(3), math.inf
    errors = cv2.perspectiveTransform(pixels[None], to_mm)[0] - places_mm
    return to_mm, math.sqrt((errors**2).sum(1).mean())
