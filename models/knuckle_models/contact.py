"""The network that judges the gap between two pigs, from the strip that lies between them."""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from knuckle_models.card import Card
from knuckle_models.classifier import softmax
from knuckle_models.runtime import Array, Network

KIND = "pig"
STRIP_WIDTH_PX, STRIP_HEIGHT_PX = 48, 96
STRIP_WIDTH = 0.58  # of a pig's diameter, which makes about three pixels a millimetre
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


def cut_pair(bgr: Array, first: Array, second: Array, width_px: int = STRIP_WIDTH_PX) -> Array:
    """The strip between two outlines, turned so that the first is on the left and the gap runs down the middle."""
    circles = [cv2.minEnclosingCircle(outline.astype(np.float32)) for outline in (first, second)]
    near, far = (first @ _HEADINGS.T).max(0), (second @ _HEADINGS.T).min(0)
    widest = (far - near).argmax()
    across = _HEADINGS[widest]
    along = across[::-1] * (-1, 1)
    middle = across * (near + far)[widest] / 2 + along * (np.mean([centre for centre, _ in circles], 0) @ along)
    width = sum(radius for _, radius in circles) * STRIP_WIDTH
    size_wh = np.array([width_px, width_px * 2])
    drawn_wh = size_wh * min(4, math.ceil(width / width_px / 1.15))
    linear = np.column_stack([across, along]) * width / drawn_wh[0]
    matrix = np.column_stack([linear, middle - 0.5 - linear @ (drawn_wh - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(bgr, matrix, drawn_wh.tolist(), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(crop, size_wh.tolist(), interpolation=cv2.INTER_AREA)


class ContactModel:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self.card = Card.load(folder)
        self._network = Network(folder, threads)

    def __call__(self, crops: Array) -> Chances:
        """Each crop is judged both ways up, since either pig may be the first."""
        gaps = [softmax(self._network(np.array([crop, crop[::-1, ::-1]]))[0]).mean(0) for crop in crops]
        return Chances.of(np.array(gaps))
