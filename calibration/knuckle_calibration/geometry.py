"""Polygons and small pictures. Coordinates start at the corner of the first pixel, so they scale by multiplying."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Polygon = tuple[tuple[float, float], ...]
Size = tuple[int, int]  # width, height

_SUBPIXEL_BITS = 4


def as_polygon(points: ArrayLike) -> Polygon:
    """To a tenth of a pixel, which is what a profile's file keeps."""
    return tuple((round(x, 1), round(y, 1)) for x, y in np.asarray(points, float).tolist())


def size_of(picture: Array) -> Size:
    return picture.shape[1], picture.shape[0]


def area(points: ArrayLike) -> float:
    return float(cv2.contourArea(np.asarray(points, np.float32)))


def crosses_itself(points: ArrayLike) -> bool:
    starts = np.asarray(points, float)
    sides = np.roll(starts, -1, 0) - starts
    offsets = starts[None] - starts[:, None]
    turns = np.sign(sides[:, None, 0] * offsets[..., 1] - sides[:, None, 1] * offsets[..., 0])
    np.fill_diagonal(turns, 0)
    straddles = turns * np.roll(turns, -1, 1) < 0  # side j has an end on either hand of side i
    return bool((straddles & straddles.T).any())


def filled(points: ArrayLike, size_wh: Size) -> Array:
    """A mask that is 1 inside the polygon."""
    corners = np.rint((np.asarray(points) - 0.5) * 2**_SUBPIXEL_BITS).astype(np.int32)
    return cv2.fillPoly(np.zeros(size_wh[::-1], np.uint8), [corners], 1, shift=_SUBPIXEL_BITS)


def overlap(a: ArrayLike, b: ArrayLike) -> float:
    """The intersection over the union of two polygons' convex hulls."""
    first, second = (cv2.convexHull(np.asarray(points, np.float32)) for points in (a, b))
    shared = float(cv2.intersectConvexConvex(first, second)[0])
    return shared / max(area(first) + area(second) - shared, 1e-9)


def fitted(picture: Array, long_side_px: int) -> Array:
    """The picture scaled to this size."""
    scale = long_side_px / max(picture.shape[:2])
    size = max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def as_grey(picture: Array) -> Array:
    return picture if picture.ndim == 2 else cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
