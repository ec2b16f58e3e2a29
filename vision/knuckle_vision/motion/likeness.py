"""Whether a piece looks as it did before, whatever the light and wherever it has slid."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from knuckle_models.runtime import Array
from knuckle_vision.media.resizing import shrink

PATCH_PX = 24
PATCH_SHARE = 0.8  # of the diameter: the piece with its corners, which show a 1 spinning, but not its neighbours
MARGIN_PX = 10  # round a patch: how far a resting piece may seem to move between two looks
LIGHT_PX = 17  # what varies over more than this is light, such as a lamp's band or a shadow's edge
CENTRING_PX = 4  # how far the detector's centre may be off on a moving piece
TURNS_DEG = range(0, 360, 12)
STREAKS_PX = 5, 11, 19  # how far a moving camera or piece smears it
_INNER = slice(MARGIN_PX, MARGIN_PX + PATCH_PX)


def patch(bgr: Array, centre: complex, diameter: float) -> Array:
    """A piece in grey at a set size, with a margin."""
    side_px = PATCH_PX + 2 * MARGIN_PX
    step_px, middle = diameter * PATCH_SHARE / PATCH_PX / 2, side_px - 0.5  # it is cut at twice the size, and halved
    to_picture = np.array([[step_px, 0, centre.real - middle * step_px], [0, step_px, centre.imag - middle * step_px]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    square = cv2.warpAffine(bgr, to_picture, (side_px * 2,) * 2, None, flags, cv2.BORDER_REPLICATE)
    grey = shrink(cv2.cvtColor(square, cv2.COLOR_BGR2GRAY).astype(np.float32), 0.5)
    return cv2.GaussianBlur(grey, (0, 0), 0.9)


def brightness(look: Array) -> float:
    return float(look[_INNER, _INNER].mean())


def _unlit(look: Array) -> Array:
    return np.asarray((look + 8) / (cv2.blur(look, (LIGHT_PX, LIGHT_PX)) + 8))


def find_again(before: Array, now: Array) -> tuple[float, complex]:
    """The best correlation of two patches, and how many diameters the piece has moved to give it."""
    scores = cv2.matchTemplate(_unlit(now), _unlit(before)[_INNER, _INNER], cv2.TM_CCOEFF_NORMED)
    _, best, _, (x, y) = cv2.minMaxLoc(scores)
    best += _rise(scores[y], x) + _rise(scores[:, x], y)
    return best, complex(x - MARGIN_PX, y - MARGIN_PX) * PATCH_SHARE / PATCH_PX


def _rise(scores: Array, peak: int) -> float:
    """How much higher the true peak is, between the pixels."""
    if not 0 < peak < len(scores) - 1:
        return 0.0
    left, middle, right = scores[peak - 1 : peak + 2].tolist()
    return float((left - right) ** 2 / max(8 * (2 * middle - left - right), 1e-6))


def likeness(look: Array, views: Array) -> float:
    """The best correlation of a patch with any of the views that `turned` or `smeared` gave."""
    reach = slice(MARGIN_PX - CENTRING_PX, MARGIN_PX + PATCH_PX + CENTRING_PX)
    windows = sliding_window_view(_unlit(look)[reach, reach], (PATCH_PX, PATCH_PX))
    return float((_unit_rows(windows.reshape(-1, PATCH_PX, PATCH_PX)) @ views.T).max())


def turned(looks: Sequence[Array]) -> Array:
    """Views of some patches at every heading."""
    middle = ((len(looks[0]) - 1) / 2,) * 2
    turns = [cv2.getRotationMatrix2D(middle, degrees, 1) for degrees in TURNS_DEG]
    views = [cv2.warpAffine(look, turn, look.shape) for look in map(_unlit, looks) for turn in turns]
    return _unit_rows(np.array(views)[:, _INNER, _INNER])


def smeared(looks: Sequence[Array]) -> Array:
    """Views of some patches as they are, and as a moving camera smears them."""
    views = [_unlit(cv2.filter2D(look, -1, streak)) for look in looks for streak in _streaks()]
    return _unit_rows(np.array(views)[:, _INNER, _INNER])


@cache
def _streaks() -> list[Array]:
    lines = [line for side in STREAKS_PX for line in (np.ones((1, side)), np.ones((side, 1)), *_diagonals(side))]
    return [line / line.sum() for line in (*lines, np.ones((1, 1)), np.ones((5, 5)))]


def _diagonals(length_px: int) -> tuple[Array, Array]:
    diagonal = np.eye(round(length_px * 0.7) | 1)
    return diagonal, diagonal[::-1]


def _unit_rows(patches: Array) -> Array:
    """The disc in each patch, with a mean of 0 and a length of 1."""
    rows, columns = np.indices((PATCH_PX, PATCH_PX)) - (PATCH_PX - 1) / 2
    values = patches[:, np.hypot(rows, columns) <= PATCH_PX / 2]
    values = values - values.mean(1, keepdims=True)
    return np.asarray(values / (np.linalg.norm(values, axis=1, keepdims=True) + 1e-6))
