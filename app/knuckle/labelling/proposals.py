"""Proposes a picture's labels: boxes and values for a kind that a model reads, and boxes alone for a new kind."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knuckle_models.card import Card, known_kinds
from knuckle_models.classifier import STATES, Classifier, Verdicts
from knuckle_models.packs.pack import Pack
from knuckle_models.runtime import Array
from knuckle_training.datasets import Label, Picture
from knuckle_vision.reading import Reading, Status
from knuckle_vision.still.examiner import Examiner
from knuckle_vision.still.reader import Reader

LEAST_SCORE = 0.3  # the segmenter's, for a piece of a new kind: deleting a box is quicker than drawing one
NO_VALUE = ""


class _AnyPiece(Classifier):
    """Stands in for the model that a new kind lacks, so that the segmenter alone decides what is a piece."""

    def __init__(self, kind: str) -> None:
        self.card = Card(kind, "classifier", "crops", [NO_VALUE])

    def __call__(self, crops: Array) -> Verdicts:
        states = [{"ok": 1 - LEAST_SCORE, "none": LEAST_SCORE}.get(state, 0) for state in STATES]
        rows = len(crops)
        return Verdicts(np.ones((rows, 1)), np.tile(states, (rows, 1)), np.zeros((rows, 0)), np.zeros((rows, 2)))


class Readers:
    """Makes a reader for any kind, known or new."""

    def __init__(self, threads: int | None = None, packs: Sequence[Pack] = ()) -> None:
        self.threads, self._packs = threads, packs
        self.known = {*known_kinds(), *(kind for pack in packs for kind in pack.kinds)}

    def open(self, pieces: str) -> Reader:
        """`pieces` is a list of known kinds, or one new kind."""
        if "," in pieces or pieces in self.known:
            return Reader(pieces, self.threads, packs=self._packs)
        reader = Reader("d6", self.threads)
        reader.kinds, reader.values = [pieces], {pieces: []}
        reader.examiner = Examiner([_AnyPiece(pieces)])
        return reader


def proposed(picture: Picture, reading: Reading) -> Picture:
    """The picture with the reading as its labels. An unsure reading is less sure than any other."""
    labels = []
    for piece in reading.pieces:
        left, top, right, bottom = piece.box
        if left < right and top < bottom:
            label = Label.proposing(piece)
            labels.append(replace(label, value=None, confidence=None) if piece.value == NO_VALUE else label)
    is_sure = reading.status is Status.OK
    may_lack_one = not is_sure and not any(piece.doubt for piece in reading.pieces)
    sureness = (is_sure + least_confidence(labels)) / 2 if all(label.value for label in labels) else 0
    return replace(picture, labels=tuple(labels), contact=reading.contact, partial=may_lack_one, sureness=sureness)


def least_confidence(labels: Sequence[Label]) -> float:
    return min((1 if label.confirmed else label.confidence or 0 for label in labels), default=0)
