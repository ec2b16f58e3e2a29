"""A lens's distortion, as one number.

A point at `r` from the picture's middle, where a corner is at 1, would lie at `r / (1 + lens * r**2)` through a
perfect lens. Wide lenses bulge, and have a negative number. One flat sheet fixes this model well, and no richer one.
"""

import numpy as np
from numpy.typing import ArrayLike

from knuckle_calibration.geometry import Array, Size

STRONGEST_LENS = 0.6  # either way; beyond it lies a fisheye


def straightened(points: ArrayLike, lens: float, size_wh: Size) -> Array:
    """Where a perfect lens would have shown these pixels."""
    middle = np.array(size_wh) / 2
    offsets = np.asarray(points, float) - middle
    reach = (offsets**2).sum(-1, keepdims=True) / (middle @ middle)
    return np.asarray(middle + offsets / (1 + lens * np.minimum(reach, 1)))
