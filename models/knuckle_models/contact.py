"""The network that judges the gap between two pigs, from a view of both in which the gap is enlarged."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from knuckle_models.card import Card
from knuckle_models.classifier import softmax
from knuckle_models.runtime import Array, Network

KIND = "pig"
VIEW_WIDTH_PX, VIEW_HEIGHT_PX = 64, 96
DIAMETER_PX = 80  # of a pig, at the scale of the view's middle: about three pixels a millimetre
UNSQUEEZED_WIDTH_PX = 152
GAPS = ("piggyback", "touching", "under 1 mm", "1 to 3 mm", "3 to 6 mm", "over 6 mm")
_HEADINGS = np.stack([f(np.linspace(0, math.tau, 72, endpoint=False)) for f in (np.cos, np.sin)], 1)


@dataclass(frozen=True)
class Chances:
    """One entry for each pair. What the last two leave over is a hair's breadth, which no camera can call."""

    piggyback: Array
    touching: Array  # a piggyback included
    clear: Array  # a millimetre or more

    @classmethod
    def of(cls, gaps: Array) -> "Chances":
        return cls(gaps[:, 0], gaps[:, :2].sum(1), gaps[:, 3:].sum(1))

    def surely_touching(self, sure_from: float) -> Array:
        return np.asarray((self.touching > 0.5) & (self.touching >= sure_from * (self.touching + self.clear)))

    def surely_apart(self, apart_from: float) -> Array:
        return np.asarray(1 - self.touching >= apart_from)


def cut_pair(bgr: Array, first: Array, second: Array) -> Array:
    """Two pigs by their outlines, turned so that the first is on the left and the gap runs down the middle.

    The gap keeps every pixel. The sides are squeezed: they need only show the poses, which tell what overhangs what.
    """
    circles = [cv2.minEnclosingCircle(outline.astype(np.float32)) for outline in (first, second)]
    near, far = (first @ _HEADINGS.T).max(0), (second @ _HEADINGS.T).min(0)
    widest = (far - near).argmax()
    across = _HEADINGS[widest]
    along = across[::-1] * (-1, 1)
    middle = across * (near + far)[widest] / 2 + along * (np.mean([centre for centre, _ in circles], 0) @ along)
    step = sum(radius for _, radius in circles) / DIAMETER_PX
    size_wh, oversampling = np.array([UNSQUEEZED_WIDTH_PX, VIEW_HEIGHT_PX]), min(4, math.ceil(step / 1.15))
    drawn_wh, linear = size_wh * oversampling, np.column_stack([across, along]) * step / oversampling
    matrix = np.column_stack([linear, middle - 0.5 - linear @ (drawn_wh - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    view = cv2.warpAffine(bgr, matrix, drawn_wh.tolist(), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    view = cv2.resize(view, size_wh.tolist(), interpolation=cv2.INTER_AREA)
    return np.asarray(np.rint(_squeeze() @ view.astype(np.float32)), np.uint8)


@cache
def _squeeze() -> Array:
    """For each column of the view, its share of each unsqueezed column."""
    even = np.linspace(-1, 1, VIEW_WIDTH_PX + 1)[:, None]
    edges = (UNSQUEEZED_WIDTH_PX + VIEW_WIDTH_PX * even + (UNSQUEEZED_WIDTH_PX - VIEW_WIDTH_PX) * even**3) / 2
    covered = np.diff((edges - np.arange(UNSQUEEZED_WIDTH_PX)).clip(0, 1), axis=0)
    return np.asarray(covered / covered.sum(1, keepdims=True), np.float32)


class ContactModel:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self.card = Card.load(folder)
        self._network = Network(folder, threads)

    def __call__(self, crops: Array) -> Chances:
        """Each crop is judged both ways up, since either pig may be the first."""
        gaps = [softmax(self._network(np.array([crop, crop[::-1, ::-1]]))[0]).mean(0) for crop in crops]
        return Chances.of(np.array(gaps))
