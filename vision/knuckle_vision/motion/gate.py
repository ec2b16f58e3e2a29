"""Notices change in small grey pictures, so that no model runs while a table is idle."""

import cv2
import numpy as np

from knuckle_models.runtime import Array

CHANGE_LEVELS = 10  # above a dim camera's noise, once a thumb has averaged it
CHANGED_PIXELS = 4
BROAD_PX = 31  # light that changes over more than this is exposure, a lamp's band or a soft shadow


def changes(before: Array, after: Array) -> Array:
    """A mask of where two thumbs differ by more than a change of light."""
    if before.shape != after.shape:
        return np.ones(after.shape, bool)
    differing = cv2.absdiff(before, after) > CHANGE_LEVELS
    if np.count_nonzero(differing) < CHANGED_PIXELS:
        return np.asarray(differing)
    light_before, light_after = (
        cv2.boxFilter(thumb, cv2.CV_32F, (BROAD_PX, BROAD_PX)) + 4 for thumb in (before, after)
    )
    relit = before * (light_after / light_before).clip(0.6, 1.6)
    return np.asarray(differing & (np.abs(relit - after) > CHANGE_LEVELS))
