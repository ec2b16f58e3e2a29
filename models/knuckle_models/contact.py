"""The network that judges the gap between two pigs, from a crop of the pair."""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from knuckle_models.card import Card
from knuckle_models.classifier import softmax
from knuckle_models.runtime import Array, Network

KIND = "pig"
PAIR_PX = 80
PAIR_MARGIN = 1.35  # a crop's side over a pig's diameter, which makes about two pixels a millimetre
GAPS = ("piggyback", "touching", "under 1 mm", "1 to 3 mm", "3 to 6 mm", "over 6 mm")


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


def cut_pair(bgr: Array, first: Array, second: Array, diameter: float, side_px: int = PAIR_PX) -> Array:
    """The square between two centres, turned so that the first is on the left."""
    side = diameter * PAIR_MARGIN
    drawn_px = side_px * min(4, math.ceil(side / side_px / 1.15))
    angle = math.atan2(*(second - first)[::-1])
    linear = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]]) * side / drawn_px
    matrix = np.column_stack([linear, (first + second) / 2 - 0.5 - linear @ np.full(2, (drawn_px - 1) / 2)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(bgr, matrix, (drawn_px, drawn_px), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(crop, (side_px, side_px), interpolation=cv2.INTER_AREA)


class ContactModel:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self.card = Card.load(folder)
        self._network = Network(folder, threads)

    def __call__(self, crops: Array) -> Chances:
        """Each crop is judged both ways up, since either pig may be the first."""
        gaps = [softmax(self._network(np.array([crop, crop[::-1, ::-1]]))[0]).mean(0) for crop in crops]
        return Chances.of(np.array(gaps))
