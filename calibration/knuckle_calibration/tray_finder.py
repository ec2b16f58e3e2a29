"""Finds a tray or a bowl in a picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from knuckle_calibration.geometry import Array, Polygon, area, as_grey, as_polygon, fitted

WORK_PX = 400  # on the long side


@dataclass(frozen=True)
class Tray:
    outline: Polygon  # the outside of the rim: a straight-sided tray's corners, or points round a bowl
    is_round: bool


def find_tray(bgr: Array) -> Tray | None:
    """The tray, in the picture's own pixels, or None if nothing in the picture looks like one."""
    small = fitted(bgr, WORK_PX)
    edges = cv2.dilate(cv2.Canny(cv2.GaussianBlur(as_grey(small), (0, 0), 1.2), 30, 80), np.ones((3, 3)))
    hull = max(
        map(cv2.convexHull, cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]), key=area, default=None
    )
    if hull is None or area(hull) < 0.05 * edges.size:
        return None
    corners = cv2.approxPolyDP(hull, 3, True).reshape(-1, 2)
    return Tray(as_polygon(corners * bgr.shape[1] / small.shape[1]), len(corners) > 8)
