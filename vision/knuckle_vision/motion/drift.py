"""How the camera moved between two thumbs, judged from the table and not from the pieces."""

from collections.abc import Iterable

import cv2
import numpy as np

from knuckle_models.runtime import Array
from knuckle_vision.detection import Detection
from knuckle_vision.still.hands import Hands

LEAST_CORNERS = 12
LEAST_SPREAD = 0.4  # of the picture; corners in a smaller patch may all be on one moving thing


def camera_drift(before: Array, after: Array, pieces: Iterable[Detection], hands: Hands, width_px: int) -> Array:
    """The 3x3 map from the earlier picture's pixels to the later one's. A plain table gives the identity."""
    scale, drift = before.shape[1] / width_px, np.eye(3)
    table = 1 - cv2.resize(cv2.dilate(hands.mask.astype(np.uint8), np.ones((5, 5))), before.shape[::-1])
    for piece in pieces:
        cv2.circle(table, np.rint(piece.centre * scale).astype(int).tolist(), round(piece.diameter * scale) + 3, 0, -1)
    corners = cv2.goodFeaturesToTrack(before, 60, 0.02, 12, mask=table)
    if corners is None or len(corners) < LEAST_CORNERS or before.shape != after.shape:
        return drift
    followed, found, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, corners.copy(), winSize=(15, 15), maxLevel=3)
    starts, ends = (points.reshape(-1, 2)[found.ravel() == 1] for points in (corners, followed))
    if len(starts) < LEAST_CORNERS:
        return drift
    matrix, fits = cv2.estimateAffinePartial2D(starts, ends, ransacReprojThreshold=0.7)
    agreeing = starts[fits.ravel() == 1] if matrix is not None else starts[:0]
    if (
        len(agreeing) >= max(LEAST_CORNERS, len(starts) / 2)
        and (np.ptp(agreeing, axis=0) / before.shape[::-1]).min() > LEAST_SPREAD
    ):
        drift[:2] = matrix * (1, 1, 1 / scale)
    return drift


def carried(point: Array, drift: Array) -> Array:
    return np.asarray(drift[:2, :2] @ point + drift[:2, 2])
