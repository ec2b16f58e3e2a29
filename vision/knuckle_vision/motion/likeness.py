"""Whether a piece looks as it did before, whatever the exposure and wherever it has slid."""

import cv2
import numpy as np

from knuckle_models.runtime import Array
from knuckle_vision.media.resizing import shrink

PATCH_PX = 24
PATCH_SHARE = 0.8  # of the diameter: the piece with its corners, which show a 1 spinning, but not its neighbours


def patch(bgr: Array, centre: Array, diameter: float, margin_px: int = 0) -> Array:
    side_px = PATCH_PX + 2 * margin_px
    span_px = max(2, round(diameter * PATCH_SHARE * side_px / PATCH_PX))
    x, y = np.clip(centre, 0, (bgr.shape[1] - 1, bgr.shape[0] - 1)).tolist()
    square = shrink(cv2.getRectSubPix(bgr, (span_px, span_px), (x, y)), side_px / span_px)
    return cv2.GaussianBlur(cv2.cvtColor(square, cv2.COLOR_BGR2GRAY), (0, 0), 0.9)


def find_again(template: Array, bgr: Array, near: Array, diameter: float, reach: float = 0.2) -> tuple[float, Array]:
    """The best correlation with a patch within `reach` diameters of a point, and where it is."""
    px_per_step = diameter * PATCH_SHARE / PATCH_PX
    margin_px = round(reach * diameter / px_per_step)
    scores = cv2.matchTemplate(patch(bgr, near, diameter, margin_px), template, cv2.TM_CCOEFF_NORMED)
    _, best, _, corner = cv2.minMaxLoc(scores)
    return best, near + (np.array(corner) - margin_px) * px_per_step
