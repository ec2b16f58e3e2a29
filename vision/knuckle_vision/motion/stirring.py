"""Notices a piece that moves too fast for the segmenter, as a small patch of change."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from knuckle_models.runtime import Array
from knuckle_vision.detection import Detection
from knuckle_vision.still.hands import Hands

CAMERA_MOVED_SHARE = 0.15  # with more of the picture changed, patches of change say nothing
AREAS = 0.25, 4.0  # of a moving piece's patch, in squared diameters


def stirring(
    changed: Array, resting: Sequence[Detection], hands: Hands, width_px: int, covers: Callable[[Array], bool]
) -> bool:
    """Whether a patch of about a piece's size changed, away from hands, the picture's edge and resting pieces."""
    if not resting or changed.mean() > CAMERA_MOVED_SHARE:
        return False
    px_per_cell = width_px / changed.shape[1]
    diameter = float(np.median([detection.diameter for detection in resting]))
    joined = cv2.morphologyEx(changed.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5)))
    _, _, stats, centres = cv2.connectedComponentsWithStats(joined)
    for (left, top, width, height, area), centre in zip(stats[1:], centres[1:] * px_per_cell, strict=True):
        sized = (
            AREAS[0] < area * (px_per_cell / diameter) ** 2 < AREAS[1]
            and max(width, height) * px_per_cell < diameter * 4
        )
        inside = left > 0 and top > 0 and left + width < changed.shape[1] and top + height < changed.shape[0]
        alone = all(np.linalg.norm(centre - detection.centre) > diameter * 0.7 for detection in resting)
        if sized and inside and alone and covers(centre) and hands.share(centre, diameter * 2) == 0:
            return True
    return False
