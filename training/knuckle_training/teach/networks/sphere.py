"""A piece taken as a sphere, which is near enough to tell how its markings move as it turns on the table.

Points are (x, y, z) in the sphere's radii: right, down, and toward the camera. `tilt` is the camera's angle from
overhead, in radians. Seen from overhead, turning the sphere just turns the picture.
"""

import math

import numpy as np

from knuckle_models.learning.markings import tipping
from knuckle_training.scenes import Array


def turning(angle: float) -> Array:
    return np.array([[math.cos(angle), -math.sin(angle), 0], [math.sin(angle), math.cos(angle), 0], [0, 0, 1]])


def spun(places: Array, angle: float, tilt: float) -> Array:
    """Where places, as (2, n), go when the piece turns. The table round it turns flat, to keep up."""
    flat: Array = turning(angle)[:2, :2].astype(np.float32) @ places
    if not tilt:
        return flat
    depth = 1 - places[0] ** 2 - places[1] ** 2
    rotation = (tipping(tilt) @ turning(angle) @ tipping(-tilt)).astype(np.float32)
    x, y, z = points = rotation @ np.vstack([places, np.sqrt(np.abs(depth))])
    reach = np.where(z < 0, np.hypot(x, y) + 1e-6, 1)  # of the far side, all that is known is the rim
    return np.where(depth < 0, flat, points[:2] / reach)
