"""Guesses the values of a new kind from the crops of it that have been confirmed."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

from knuckle.labelling.proposals import least_confidence
from knuckle.labelling.session import Session
from knuckle.labelling.worklist import Pile
from knuckle_models.runtime import Array
from knuckle_training.datasets import Label, Picture, cut_label
from knuckle_training.datasets.picture import Box
from knuckle_training.teach.fewshot import MOST_A_VALUE, FewShot
from knuckle_vision.errors import InputError

FEWEST_CROPS = 2  # of a class, before it is guessed

Examples = dict[tuple[str, Box, str], tuple[Picture, Label]]  # by the picture's id, the box and the value


def examples_of(session: Session, kind: str) -> Examples:
    """Some confirmed labels of each class that has enough, or none while that would leave nothing to choose from."""
    with session.lock:
        values = session.dataset.kinds.get(kind, ())
        piles = {
            value: [*islice(session.worklist.labels_in(Pile(kind, value, True)), MOST_A_VALUE)] for value in values
        }
    ready = {value: pile for value, pile in piles.items() if len(pile) >= FEWEST_CROPS}
    if len(ready) < min(2, len(values)):
        return {}
    return {
        (picture.id, label.box, value): (picture, label) for value, pile in ready.items() for picture, label in pile
    }


class Guesser:
    """`earlier` lends the crops that it has cut already."""

    def __init__(
        self, session: Session, kind: str, examples: Examples, earlier: "Guesser | None", threads: int | None
    ) -> None:
        self.kind, self.examples = kind, examples
        self.crops: dict[tuple[str, Box, str], Array] = {}
        lent: Mapping[tuple[str, Box, str], Array] = earlier.crops if earlier else {}
        for key, (picture, label) in examples.items():
            try:
                self.crops[key] = lent[key] if key in lent else cut_label(session.dataset.load(picture), label)
            except InputError:
                continue  # the page says so when it comes to that picture
        values = [value for *_, value in self.crops]
        self._few_shot = FewShot([*self.crops.values()], values, threads) if values else None
        self._coverage = len(set(values)) / len(
            session.dataset.kinds[kind]
        )  # a crop may be of a class that is not ready

    def guess(self, picture: Picture, bgr: Array) -> Picture:
        """Boxes stay as they are, and so do confirmed values."""
        labels = list(picture.labels)
        indices = [index for index, label in enumerate(labels) if label.kind == self.kind and not label.confirmed]
        if not indices or self._few_shot is None:
            return picture
        guesses = self._few_shot([cut_label(bgr, labels[index]) for index in indices])
        for index, guess in zip(indices, guesses, strict=True):
            confidence = round(guess.confidence * self._coverage, 4)
            labels[index] = replace(labels[index], value=str(guess.value), confidence=confidence)
        return replace(picture, labels=tuple(labels), sureness=least_confidence(labels))
