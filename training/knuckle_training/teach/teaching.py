"""Teaches a reader from samples, at once. `knuckle teach` gives it a whole set, and the table one throw at a time."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from knuckle_models.learning.learner import Example, Learner
from knuckle_models.learning.votes import Weights
from knuckle_models.packs.manifest import MOST_EXAMPLES
from knuckle_models.packs.samples import Sample
from knuckle_vision.reading import Value
from knuckle_vision.still.reader import Reader
from knuckle_vision.still.samples import example_of

MOST_A_VALUE = 40  # samples, of about 10 kB each; every one makes reading a little slower


class Teaching:
    """The samples of one kind, which the reader reads with from now on, beside those of its own packs."""

    def __init__(self, reader: Reader, kind: str, most_a_value: int = MOST_A_VALUE) -> None:
        self.reader, self.kind, self._most_a_value = reader, kind, most_a_value
        self.samples: list[Sample] = []
        self._examiner = reader.examiner.only(kind)
        self._classes = {str(value): value for value in reader.values[kind]}
        self._given = self._learner = reader.examiner.learners.get(kind) or Learner(reader.values[kind])
        self._examples: dict[Sample, Example] = {}

    @property
    def weights(self) -> Weights:
        return self._learner.weights

    def resume(self, samples: Sequence[Sample], weights: Weights) -> None:
        """Goes on from what was stored."""
        self._use(samples, Learner(self._learner.values, self._examples_of(samples), weights))

    def learn(self, new: Sequence[Sample]) -> bool:
        """Adds the samples, unless that would read an earlier one less well: wrongly, or with a question."""
        samples = self._with_room_for(first_of_each(new, self._most_a_value))
        samples = self._undisputed(samples)
        before, fitted = self._grades(self._learner), self._learner.taught(self._examples_of(samples))
        for learner in fitted, fitted.weighed(self.weights):
            if all(grade >= before.get(example, 0) for example, grade in self._grades(learner).items()):
                self._use(samples, learner)
                return True
        return False

    def drop(self, pictures: Collection[str]) -> None:
        """Takes back what these pictures taught."""
        samples = [sample for sample in self.samples if sample.listed.picture not in pictures]
        if len(samples) < len(self.samples):
            self._use(samples, self._learner.taught(self._examples_of(samples)) if samples else self._given)

    def unsure_values(self, samples: Iterable[Sample]) -> set[Value]:
        """The values of those of its samples that it would ask about, had it not seen them."""
        chances, sure_from = self._held_out(), self._examiner.card.sure_from
        unsure = (self._examples[sample].value for sample in samples if chances.get(sample, 1) < sure_from)
        return {value for value in unsure if value is not None}

    def _use(self, samples: Sequence[Sample], learner: Learner) -> None:
        self.samples, self._learner = list(samples), learner
        self._examples = {sample: self._examples[sample] for sample in samples if sample in self._examples}
        self.reader.examiner.learners[self.kind] = learner

    def _examples_of(self, samples: Sequence[Sample]) -> list[Example]:
        """A sample of a class that this reader lacks, as it was taught beside another pack, is kept but has no vote."""
        voting = [sample for sample in samples if sample.listed.value in (None, *self._classes)]
        for sample in voting:
            if sample not in self._examples:
                self._examples[sample] = example_of(sample, self._examiner, self._classes)
        return [*self._given.examples, *(self._examples[sample] for sample in voting)]

    def _grades(self, learner: Learner) -> dict[Example, int]:
        """For each of its examples: 0 if it may be misread, 1 if it is right but asked about, 2 if it is sure."""
        grades = np.digitize(learner.chances_of_truth(own_vote=True), sorted([0.5, self._examiner.card.sure_from]))
        return dict(zip(learner.examples, grades.tolist(), strict=True))

    def _held_out(self) -> dict[Sample, float]:
        chances = dict(zip(self._learner.examples, self._learner.chances_of_truth().tolist(), strict=True))
        return {sample: chances[example] for sample, example in self._examples.items() if example in chances}

    def _with_room_for(self, new: Sequence[Sample]) -> list[Sample]:
        """Of a value with too many, the samples that nobody confirmed go first, then those that the rest tell best."""
        chances = self._held_out()
        wanted = sorted(self.samples, key=lambda sample: (not sample.listed.confirmed, chances.get(sample, 0)))
        kept = set(first_of_each([*new, *wanted], self._most_a_value))
        return [sample for sample in (*self.samples, *new) if sample in kept]

    def _undisputed(self, samples: Sequence[Sample]) -> list[Sample]:
        """Leaves out unconfirmed samples that look like confirmed ones of another value: nobody noticed the misread."""
        self._examples_of(samples)
        confirmed = self._examples_of([sample for sample in samples if sample.listed.confirmed])
        judge = Learner(self._learner.values, confirmed, Weights(tilt=self.weights.tilt))

        def is_disputed(example: Example | None) -> bool:
            return example is not None and judge.values[judge.chances([example.look]).argmax()] != example.value

        return [sample for sample in samples if sample.listed.confirmed or not is_disputed(self._examples.get(sample))]


def first_of_each(samples: Iterable[Sample], most_a_value: int = MOST_A_VALUE) -> list[Sample]:
    counts: Counter[str | None] = Counter()
    kept = []
    for sample in samples:
        counts[sample.listed.value] += 1
        if counts[sample.listed.value] <= most_a_value:
            kept.append(sample)
    return kept[:MOST_EXAMPLES]
