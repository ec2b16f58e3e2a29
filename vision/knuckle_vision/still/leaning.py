"""Finds dice that lean. One crop cannot tell a leaning die from a tilted camera, but flat dice all face one way."""

import math

import numpy as np

from knuckle_models.runtime import Array

# Slants are sines of angles, as `Verdicts.slants` has them.
TOLERANCE = 0.28  # how far the slants of two flat dice may differ, once perspective is allowed for
FIELDS = np.linspace(0, 0.6, 5)  # the slant that perspective adds in a picture's corner, from a long lens to a wide one
ASKEW = 0.42  # how far a lone die may face sideways or toward an upright camera's foot


def leaning(slants: Array, centres: Array, size_wh: tuple[int, int], suspicions: Array | float = 0.0) -> Array:
    """A mask of the dice that do not lie as the rest do, for the lens and the die that explain the most of them.

    Of two dice that explain as many, the one that needs the less tilted camera wins. A lone die has only the
    camera to go by, which is then taken to be upright. `suspicions` are the chances, by each die's own crop, that it
    is cocked: the higher, the less it may differ.
    """
    if len(slants) == 1:
        return np.array([math.hypot(slants[0, 0], max(slants[0, 1], 0)) > ASKEW])
    outward = (centres - np.divide(size_wh, 2)) / (np.hypot(*size_wh) / 2)
    tilts = slants - FIELDS[:, None, None] * outward  # the camera's, by each lens and each die
    tolerances = TOLERANCE * (1 - np.maximum.outer(suspicions, suspicions))
    unexplained = np.linalg.norm(tilts[:, :, None] - tilts[:, None], axis=-1) > tolerances
    costs = unexplained.sum(-1) + np.linalg.norm(tilts, axis=-1) / 2
    return np.asarray(unexplained[np.unravel_index(costs.argmin(), costs.shape)])
