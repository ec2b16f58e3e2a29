"""Reads one kind of piece from crops, with a small network of its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from knuckle_models.card import Card
from knuckle_models.runtime import Array, Network

CROP_PX = 64
CROP_MARGIN = 1.25  # a crop's side over the piece's diameter: enough to show what it leans on
STATES = ("ok", "cocked", "hidden", "none")  # "none" is anything but one whole piece of this kind
WIDENING = 2.5  # of a crop cut lengthwise
BATCH = 32

Drawing = Callable[[], Sequence[Array]]  # runs the backbone's decoder on one crop, for its maps and gaps


@dataclass(frozen=True)
class Verdicts:
    """A row for each crop."""

    values: Array  # the chance of each of the card's values
    states: Array  # the chance of each of STATES
    embeddings: Array
    slants: Array  # how far the top faces right and down, as sines: (0, 0) faces the camera
    # Only for a posed kind:
    ups: Array | None = None  # for each value, the way that is up if it shows: right, down and toward the camera
    drawings: Sequence[Drawing] = ()


def softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(powers / powers.sum(-1, keepdims=True))


def to_crop_size(bgr: Array, size_px: int = CROP_PX) -> Array:
    """Averaging by halves is several times faster than by any other ratio."""
    if len(bgr) <= size_px:
        return cv2.resize(bgr, (size_px, size_px), interpolation=cv2.INTER_CUBIC)
    return cv2.resize(cv2.resize(bgr, (size_px * 2, size_px * 2)), (size_px, size_px), interpolation=cv2.INTER_AREA)


def cut_crop(bgr: Array, centre: Array, diameter: float) -> Array:
    return cut_square(bgr, centre, diameter * CROP_MARGIN, CROP_PX)


def cut_square(bgr: Array, centre: Array, side: float, size_px: int) -> Array:
    """A square of the picture, resized. Past the picture's edge, the edge's pixels repeat."""
    side = max(4, round(side))
    skip = max(1, side // (size_px * 3))  # a huge piece needs only some of its pixels
    left, top = (round(float(middle) - side / 2) for middle in centre)
    rows, columns = (np.arange(start, start + side, skip) for start in (top, left))
    (above, below), (before, after) = (_overhang(*axis) for axis in zip((rows, columns), bgr.shape, strict=False))
    first_row, first_column = np.clip((rows[above], columns[before]), 0, np.array(bgr.shape[:2]) - 1)
    window = bgr[first_row::skip, first_column::skip][: len(rows) - above - below, : len(columns) - before - after]
    return to_crop_size(cv2.copyMakeBorder(window, above, below, before, after, cv2.BORDER_REPLICATE), size_px)


def cut_lengthwise(bgr: Array, centre: Array, length: float, direction: Array, size_px: int = CROP_PX) -> Array:
    """A strip that runs in a direction, widened to a square. Of sticks that cross, it shows which one is meant."""
    width_px = size_px * (2 if length > size_px * WIDENING * 1.5 else 1)
    return cv2.resize(
        cut_strip(bgr, centre, length, direction, width_px), (size_px, size_px), interpolation=cv2.INTER_AREA
    )


def cut_strip(bgr: Array, centre: Array, length: float, direction: Array, width_px: int) -> Array:
    size = np.array([round(width_px * WIDENING), width_px])
    linear = np.column_stack([direction, direction[::-1] * (-1, 1)]) * length / size[0]
    matrix = np.column_stack([linear, centre - 0.5 - linear @ (size - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(bgr, matrix, size.tolist(), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _overhang(indices: Array, length: int) -> tuple[int, int]:
    """How many fall before a picture and how many after it, leaving at least one."""
    before = min(int((indices < 0).sum()), len(indices) - 1)
    return before, min(int((indices >= length).sum()), len(indices) - 1 - before)


class Classifier:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self.card = Card.load(folder)
        self._network = Network(folder, threads)

    def __call__(self, crops: Array) -> Verdicts:
        batches = [self._network(crops[start : start + BATCH]) for start in range(0, len(crops), BATCH)]
        values, states, embeddings, slants = (np.concatenate(parts) for parts in zip(*batches, strict=True))
        return Verdicts(softmax(values / self.card.temperature), softmax(states), embeddings, slants)
