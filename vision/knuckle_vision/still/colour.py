"""Names the colour of a piece's body, so that dice thrown together can be told apart.

The names are few and broad, since a die must keep its name from throw to throw, whichever face is up.
"""

import colorsys
from collections.abc import Sequence

import cv2
import numpy as np

from knuckle_models.runtime import Array

SAMPLES = 32  # along each side of the piece's box
INNER = 0.85  # of the outline; its rim takes in the table and the shadow
# Each name, up to this hue in degrees.
HUES = (14, "red"), (40, "orange"), (70, "yellow"), (170, "green"), (255, "blue"), (300, "purple"), (338, "pink")
LEAST_SATURATION = 0.3
LEAST_OF_TINTS = {"orange": 0.58, "yellow": 0.58, "blue": 0.42}  # lamps, ivory and daylight tint white these ways
LEAST_CHROMA = 0.13  # below this, a dark body's hue is noise
# White may lie in any shade, but unlike black it is never much darker than its own marks and highlights.
LEAST_WHITE, LEAST_WHITE_OF_BRIGHTEST = 0.25, 0.45
PALE, LIGHT = 0.45, 0.55  # a red of less saturation and more value is pink


def colour_of(bgr: Array, outline: Sequence[tuple[int, int]]) -> str | None:
    """None if the outline holds no pixel."""
    pixels = _inside(bgr, np.array(outline, np.float32)) / 255
    if not len(pixels):
        return None
    blue, green, red = np.median(pixels, axis=0)  # pips and numerals cover less than half of any face
    turn, saturation, value = colorsys.rgb_to_hsv(red, green, blue)
    name = next((name for hue, name in HUES if 360 * turn < hue), "red")
    if saturation < LEAST_OF_TINTS.get(name, LEAST_SATURATION) or saturation * value < LEAST_CHROMA:
        brightest = np.percentile(pixels.max(axis=1), 99)
        return "white" if value > max(LEAST_WHITE, LEAST_WHITE_OF_BRIGHTEST * brightest) else "black"
    if name == "pink" and value < LIGHT:
        return "purple"
    return "pink" if name == "red" and saturation < PALE and value > LIGHT else name


def _inside(bgr: Array, outline: Array) -> Array:
    """Pixels on a grid over the outline, so that a large piece costs no more than a small one."""
    low, high = outline.min(axis=0), outline.max(axis=0)
    on_grid = (outline - low) / np.maximum(high - low, 1) * (SAMPLES - 1)
    inner = on_grid.mean(axis=0) + INNER * (on_grid - on_grid.mean(axis=0))
    mask = cv2.fillPoly(np.zeros((SAMPLES, SAMPLES), np.uint8), [np.rint(inner).astype(np.int32)], 1)
    rows, columns = np.nonzero(mask)
    xs, ys = (low + np.stack([columns, rows], axis=1) / (SAMPLES - 1) * (high - low)).astype(int).T
    return np.asarray(bgr[ys.clip(0, len(bgr) - 1), xs.clip(0, bgr.shape[1] - 1)])
