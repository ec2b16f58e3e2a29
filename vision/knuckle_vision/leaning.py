"""Finds dice that lean. One crop cannot tell a leaning die from a tilted camera, but flat dice all face one way."""

import numpy as np

from knuckle_models.runtime import Array

# Slants are sines of angles, as `Verdicts.slants` has them.
TOLERANCE = 0.17  # how far a flat die's slant may be from what the camera explains
FIELDS = np.linspace(0, 0.6, 5)  # the slant that perspective adds in a picture's corner, from a long lens to a wide one
ASKEW = 0.22  # how far an upright camera may look sideways or back

_STEPS = np.arange(-0.8, 0.81, 0.04)
_TILTS = np.stack(np.meshgrid(_STEPS, _STEPS), -1).reshape(-1, 2)
_UPRIGHT = np.hypot(_TILTS[:, 0], _TILTS[:, 1].clip(min=0)) <= ASKEW


def leaning(slants: Array, centres: Array, size_wh: tuple[int, int]) -> Array:
    """A mask of the dice that do not lie as the rest do, for the camera that explains the most of them.

    A lone die has only the camera to go by, which is then taken to be upright. Of two cameras that explain as many
    dice, the less tilted wins.
    """
    tilts = _TILTS if len(slants) > 1 else _TILTS[_UPRIGHT]
    outward = (centres - np.divide(size_wh, 2)) / (np.hypot(*size_wh) / 2)
    flat = tilts[:, None, None] + FIELDS[:, None, None] * outward
    unexplained = np.linalg.norm(flat - slants, axis=-1) > TOLERANCE
    costs = unexplained.sum(-1) + np.linalg.norm(tilts, axis=1)[:, None] / 2
    return np.asarray(unexplained[np.unravel_index(costs.argmin(), costs.shape)])
