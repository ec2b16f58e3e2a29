"""Guesses the values of a new kind of piece from a few labelled crops, at once and with no training."""

from collections.abc import Sequence
from dataclasses import dataclass

from knuckle_models.classifier import CROP_MARGIN
from knuckle_models.learning.learner import Example, Learner, Look
from knuckle_models.learning.new_kind import NewKind
from knuckle_models.segmenter import RAYS
from knuckle_training.scenes import Array
from knuckle_vision.detection import Detection
from knuckle_vision.reading import Value
from knuckle_vision.still.examiner import Examiner

MOST_A_VALUE = 20  # examples; more would only make each guess slower


@dataclass(frozen=True)
class Guess:
    value: Value
    confidence: float


class FewShot:
    """A learner for crops as `knuckle_models.classifier.cut_crop` gives them."""

    def __init__(self, crops: Sequence[Array], values: Sequence[Value], threads: int | None = None) -> None:
        self._examiner = Examiner([NewKind("new", list(dict.fromkeys(values)), threads)])
        self._learner = Learner(self._examiner.card.values).taught([*map(Example, map(self._look, crops), values)])

    def __call__(self, crops: Sequence[Array]) -> list[Guess]:
        rows = self._learner.chances([*map(self._look, crops)])
        return [Guess(self._learner.values[row.argmax()], float(row.max())) for row in rows]

    def _look(self, crop: Array) -> Look:
        return self._examiner.looks(crop, [Detection.of(1, (1 + RAYS / CROP_MARGIN) * len(crop) / 2)])[0]
