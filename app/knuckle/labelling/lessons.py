"""What the confirmed labels of one kind teach, through the learner that the table uses too."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from statistics import median
from typing import NamedTuple

from knuckle.labelling.proposals import overlap, rated
from knuckle.labelling.worklist import Pile, Worklist
from knuckle_models.learning.learner import Example, Learner, Look
from knuckle_models.learning.new_kind import LEAST_SCORE
from knuckle_models.runtime import Array
from knuckle_training.datasets import By, DataSet, Label, Picture, known_as
from knuckle_training.datasets.picture import Box
from knuckle_training.evaluation.outcomes import detection_of
from knuckle_vision.detection import Detection, covers
from knuckle_vision.errors import InputError
from knuckle_vision.media.resizing import shrink
from knuckle_vision.reading import Reading
from knuckle_vision.still.reader import Reader

MOST_A_VALUE = 40  # examples; more would only make each guess slower
FEWEST_A_VALUE = 2  # of two values, before any value of a new kind is guessed
SIZE_SLACK = 1.5  # a piece may be this many times smaller or larger than any example
CLEAREST_PX = 25  # a piece's size for the segmenter; on a larger one of a strange kind, it outlines the markings
REDRAWN = 0.3  # a deleted box that overlaps a label this much was a poor box, and not a false find
DISPUTED_FROM = 0.95  # the chance of another value


class Key(NamedTuple):
    """A label that a person has confirmed, or without a value, deleted."""

    picture: str
    box: Box
    value: str | None


class Dispute(NamedTuple):
    value: str
    confidence: float


def examples_in(worklist: Worklist, kind: str, names: tuple[str, ...]) -> dict[Key, Label]:
    """The latest labels of each class, and the latest false finds."""
    piles = [worklist.labels_in(Pile(kind, name, True)) for name in names] + [_false_finds(worklist, kind)]
    pairs = (pair for pile in piles for pair in islice(pile, MOST_A_VALUE))
    return {Key(picture.id, label.box, label.value): label for picture, label in pairs}


def _false_finds(worklist: Worklist, kind: str) -> Iterator[tuple[Picture, Label]]:
    for picture in reversed(worklist.with_rejected.values()):
        for label in picture.rejected:
            if label.kind == kind and all(overlap(label.box, kept.box) < REDRAWN for kept in picture.labels):
                yield picture, label


@dataclass(frozen=True)
class Lesson:
    """It never changes, so a request may use it while the next is being learnt.

    `reader` reads only `kind`. The examples of its pack stay in the learner, ahead of the set's own.
    """

    kind: str
    reader: Reader
    is_new: bool  # no model reads the kind
    names: tuple[str, ...] = ()  # of its classes, in the order of the learner's values
    learner: Learner = field(default_factory=lambda: Learner([]))
    examples: Mapping[Key, Example] = field(default_factory=dict)
    diameters: tuple[float, ...] = ()

    def taught(self, dataset: DataSet, names: tuple[str, ...], labels: Mapping[Key, Label]) -> "Lesson":
        own = {str(value): value for value in self.reader.values[self.kind]}
        values = {name: own.get(known_as(name, own) or "", name) for name in names}
        order = [*own.values(), *values.values()]
        values = dict(sorted(values.items(), key=lambda pair: order.index(pair[1])))
        examples = {key: example for key, example in self.examples.items() if key in labels}
        load = lru_cache(1)(dataset.load)
        for key in sorted(labels, key=lambda key: key.picture):  # at the end, where the learner compares them fastest
            if key not in examples and (picture := dataset.get(key.picture)):
                with suppress(InputError):  # the page says so when it comes to that picture
                    look = self._look(load(picture), detection_of(labels[key]))
                    examples[key] = Example(look, None if key.value is None else values[key.value])
        packed = self.reader.examiner.learners.get(self.kind, Learner([])).examples
        given = [example for example in packed if example.value in (None, *values.values())]
        learner = self.learner.taught([*given, *examples.values()], [*values.values()])
        diameters = tuple(detection_of(label).diameter for label in labels.values() if label.value)
        return replace(self, names=tuple(values), learner=learner, examples=examples, diameters=diameters)

    @property
    def suits_reader(self) -> bool:
        """Whether the set's classes are just the reader's. It can then read with `learner`, as at the table."""
        return not self.is_new and self.learner.values == list(self.reader.values[self.kind])

    def read(self, bgr: Array, area: Array | None) -> Reading:
        """Finds a new kind again, passing over what is like a false find.

        It looks for pieces of the examples' size first, and for any other only if there is none.
        """
        kept = self._pieces(bgr, [one for one in self._find_usual(bgr) if self._fits(one)], area)
        kept = kept or self._pieces(bgr, self.reader.find(bgr, thorough=True)[0], area)
        return self.reader.judge(bgr, self.reader.examiner.examine(bgr, kept))

    def revised(self, picture: Picture, bgr: Array) -> Picture:
        """Guesses each proposed value again. Until a person has been at the picture, false finds go."""
        labels = []
        for label in picture.labels:
            if label.kind != self.kind or label.by is not By.MODEL:
                labels.append(label)
                continue
            look = self._look(bgr, detection_of(label))
            if picture.edited or not (label.outline and self._is_false(look)):
                labels.append(self._guessed(label, look))
        partial = picture.partial or len(labels) < len(picture.labels)
        partial |= self.is_new and any(label.kind == self.kind and label.value for label in labels)
        revised = replace(picture, labels=tuple(labels), partial=partial)
        return picture if revised == picture else rated(revised)

    def guessed(self, label: Label, bgr: Array) -> Label:
        return self._guessed(label, self._look(bgr, detection_of(label)))

    def disputes(self) -> dict[Key, Dispute | None]:
        """For each example, what the others and the classifier hold against it."""
        if not (self.guesses and self.examples):
            return {}
        rows = zip(self.examples, self.learner.held_out()[-len(self.examples) :], strict=True)
        return {key: self._dispute(key.value, chances) for key, chances in rows if key.value}

    def dispute(self, label: Label, bgr: Array) -> Dispute | None:
        """Of a confirmed label that is not an example."""
        look = self._look(bgr, detection_of(label))
        return self._dispute(str(label.value), self.learner.chances([look])[0]) if self.guesses else None

    @property
    def guesses(self) -> bool:
        values = [key.value for key in self.examples]
        ready = sum(values.count(name) >= FEWEST_A_VALUE for name in self.names)
        return bool(self.names) and (not self.is_new or ready >= min(2, len(self.names)))

    def _look(self, bgr: Array, detection: Detection) -> Look:
        return self.reader.examiner.looks(bgr, [detection])[0]

    def _find_usual(self, bgr: Array) -> list[Detection]:
        if not self.diameters:
            return []
        scale = min(1, CLEAREST_PX / median(self.diameters))
        found, _ = self.reader.find(shrink(bgr, scale), thorough=True)
        return [Detection.of(one.score, one.outline / scale) for one in found]

    def _fits(self, detection: Detection) -> bool:
        return min(self.diameters) / SIZE_SLACK < detection.diameter < max(self.diameters) * SIZE_SLACK

    def _pieces(self, bgr: Array, found: list[Detection], area: Array | None) -> list[Detection]:
        likely = (one for one in found if one.score > LEAST_SCORE and covers(area, one.centre))
        return [one for one in likely if not self._is_false(self._look(bgr, one))]

    def _is_false(self, look: Look) -> bool:
        votes = self.learner.votes(look)
        return bool(votes.decoy > 1 + votes.values.sum())

    def _guessed(self, label: Label, look: Look) -> Label:
        if not self.guesses:
            return label
        chances = self.learner.chances([look])[0]
        return replace(label, value=self.names[chances.argmax()], confidence=round(float(chances.max()), 4))

    def _dispute(self, name: str, chances: Array) -> Dispute | None:
        best = Dispute(self.names[chances.argmax()], float(chances.max()))
        return best if best.value != name and best.confidence >= DISPUTED_FROM else None
