"""Guesses the values of a new kind of piece from a few labelled crops, at once and with no training."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from knuckle_models.card import model_folders
from knuckle_models.classifier import Classifier, softmax
from knuckle_training.scenes import Array
from knuckle_training.teach.patterns import Patterns, find_tilt
from knuckle_vision.reading import Value

LENDER = "d6"  # the shipped classifier whose embedding is borrowed
MOST_A_VALUE = 20  # examples; more would only make each guess slower
WEIGHTS = 0, 5, 10, 15, 20, 30, 40, 60  # tried for each measure of likeness
USUAL_WEIGHTS = np.array([5, 10])  # what the weights lean to, while there are too few examples to tell
LEAN = 0.003


@dataclass(frozen=True)
class Guess:
    value: Value
    confidence: float


class FewShot:
    """Gives a crop the value of the examples that it is most like.

    Likeness is measured by a shipped network's embedding, and by the markings however the piece is turned.
    The two are weighted by how well each example is told from the others, which also scales the confidence.
    Crops are as `knuckle_models.classifier.cut_crop` gives them. Of many examples of a value, the last ones count.
    """

    def __init__(self, crops: Sequence[Array] | Array, values: Sequence[Value], threads: int | None = None) -> None:
        if len(crops) != len(values) or not len(crops):
            raise ValueError(f"guessing needs some crops and a value for each, not {len(crops)} and {len(values)}")
        self.values = list(dict.fromkeys(values))
        members = [[i for i, own in enumerate(values) if own == value][-MOST_A_VALUE:] for value in self.values]
        examples = np.array([crops[i] for group in members for i in group])
        self._truth = np.repeat(np.arange(len(members)), [len(group) for group in members])
        self._lender = Classifier(model_folders()[LENDER], threads)
        self._embeddings = self._embed(examples)
        self._patterns = Patterns(examples, find_tilt(examples, self._truth.tolist()))
        self._weights = self._fit_weights(self._likeness(examples, self._embeddings))

    def __call__(self, crops: Sequence[Array] | Array) -> list[Guess]:
        if not len(crops):
            return []
        batch = np.asarray(crops)
        chances = self._chances(self._likeness(batch, self._embed(batch)) @ self._weights)
        # With few examples, even a perfect match may be of a value that nobody has named yet.
        trust = len(self._truth) / (len(self._truth) + 1)
        return [Guess(self.values[row.argmax()], float(row.max()) * trust) for row in chances]

    def _embed(self, crops: Array) -> Array:
        turns = sum(self._lender(np.ascontiguousarray(np.rot90(crops, k, (1, 2)))).embeddings for k in (0, 1))
        return np.asarray(turns / (np.linalg.norm(turns, axis=1, keepdims=True) + 1e-6))

    def _likeness(self, crops: Array, embeddings: Array) -> Array:
        return np.stack([embeddings @ self._embeddings.T, self._patterns.likeness(crops)], -1)

    def _chances(self, scores: Array) -> Array:
        """From a score for each example to a chance for each value, however many examples each has."""
        members = np.eye(len(self.values))[self._truth]
        shares = softmax(scores) @ (members / members.sum(0))
        return np.asarray(shares / shares.sum(1, keepdims=True))

    def _fit_weights(self, likeness: Array) -> Array:
        told = np.flatnonzero(np.bincount(self._truth)[self._truth] > 1)  # a lone example has nothing to be told by
        itself = np.eye(len(self._truth))[told] * 1e3

        def surprise(weights: Array) -> float:
            chances = self._chances(likeness[told] @ weights - itself)[np.arange(len(told)), self._truth[told]]
            return float(-np.log(chances + 1e-3).sum() + LEAN * np.square(weights - USUAL_WEIGHTS).sum())

        return min(map(np.array, product(WEIGHTS, repeat=len(USUAL_WEIGHTS))), key=surprise)
