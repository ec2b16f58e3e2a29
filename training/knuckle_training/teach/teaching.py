"""Teaches a reader that is in use, a few samples at a time, to read as it would with a pack of them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from knuckle_models.learning.learner import Example, Learner
from knuckle_models.packs.manifest import MOST_EXAMPLES
from knuckle_models.packs.samples import Sample
from knuckle_vision.reading import Value
from knuckle_vision.still.reader import Reader
from knuckle_vision.still.samples import example_of

MOST_A_VALUE = 40  # samples, of about 10 kB each; every one makes reading a little slower
MOST_UNCONFIRMED = 5  # of those, the latest; with more, a misread that nobody noticed would linger
MISREAD, ASKED, SURE = range(3)


class Teaching:
    """The samples of one kind, which the reader reads with from now on, beside those of its own packs.

    Unconfirmed samples are of throws that the players let stand. They keep a lesson from spreading to other faces.
    """

    def __init__(self, reader: Reader, kind: str, samples: Sequence[Sample] = ()) -> None:
        self.kind = kind
        self.samples: list[Sample] = []
        self._learners, self._examiner = reader.examiner.learners, reader.examiner.only(kind)
        self._classes = {str(value): value for value in reader.values[kind]}
        self._given = self._whole = self._learner = self._learners.get(kind) or Learner(reader.values[kind])
        self._examples: dict[Sample, Example] = {}
        if samples:
            self._go_by(samples)

    def learn(self, new: Sequence[Sample]) -> bool:
        """Adds the samples, unless an earlier one would then be read less well."""
        samples = self._with_room_for([sample for sample in new if sample.listed.confirmed or self._agrees(sample)])
        whole = self._whole.taught(self._examples_of(samples))
        least = self._grades(self._learner)
        # A correction may turn a throw that only stood into a question, since that may have been misread too.
        least |= {self._examples[one]: ASKED for one in samples if one in self._examples and not one.listed.confirmed}
        fitted = whole.without_slips()
        for learner in fitted, fitted.weighed(self._learner.weights):
            if all(grade >= least.get(example, MISREAD) for example, grade in self._grades(learner).items()):
                self._use(samples, whole, learner)
                return True
        return False

    def drop(self, pictures: Collection[str]) -> None:
        """Takes back what these pictures taught."""
        samples = [sample for sample in self.samples if sample.listed.picture not in pictures]
        if len(samples) < len(self.samples):
            self._go_by(samples if any(sample.listed.confirmed for sample in samples) else [])

    def unsure_values(self, samples: Iterable[Sample]) -> set[Value]:
        """The values of those of its samples that it would not be sure of, had it not seen them."""
        chances, sure_from = self._held_out(), self._examiner.card.sure_from
        unsure = (self._examples[sample].value for sample in samples if chances.get(sample, 1) < sure_from)
        return {value for value in unsure if value is not None}

    def _go_by(self, samples: Sequence[Sample]) -> None:
        whole = self._whole.taught(self._examples_of(samples)) if samples else self._given
        self._use(samples, whole, whole.without_slips())

    def _use(self, samples: Sequence[Sample], whole: Learner, learner: Learner) -> None:
        self.samples, self._whole, self._learner = list(samples), whole, learner
        self._examples = {sample: self._examples[sample] for sample in samples if sample in self._examples}
        if learner.examples:
            self._learners[self.kind] = learner
        else:
            self._learners.pop(self.kind, None)

    def _example(self, sample: Sample) -> Example | None:
        """A sample of a class that this reader lacks, as it was taught beside another pack, is kept but has no vote."""
        if sample not in self._examples and sample.listed.value in (None, *self._classes):
            self._examples[sample] = example_of(sample, self._examiner, self._classes)
        return self._examples.get(sample)

    def _examples_of(self, samples: Sequence[Sample]) -> list[Example]:
        return [*self._given.examples, *filter(None, map(self._example, samples))]

    def _agrees(self, sample: Sample) -> bool:
        """Whether it would still give the sample that value."""
        example, learner = self._example(sample), self._learner
        return example is not None and learner.values[learner.chances([example.look]).argmax()] == example.value

    def _grades(self, learner: Learner) -> dict[Example, int]:
        sure_from = max(self._examiner.card.sure_from, 0.5)
        grades = np.digitize(learner.chances_of_truth(own_vote=True), [1 - sure_from, sure_from])
        return dict(zip(learner.examples, grades.tolist(), strict=True))

    def _held_out(self) -> dict[Sample, float]:
        chances = dict(zip(self._whole.examples, self._whole.chances_of_truth().tolist(), strict=True))
        return {sample: chances[example] for sample, example in self._examples.items() if example in chances}

    def _with_room_for(self, new: Sequence[Sample]) -> list[Sample]:
        """Of a value with too many, the samples go that the rest tell best, so they still read as they did."""
        chances, every = self._held_out(), [*self.samples, *new]
        confirmed = sorted((one for one in every if one.listed.confirmed), key=lambda one: chances.get(one, -1))
        others = first_of_each((one for one in reversed(every) if not one.listed.confirmed), MOST_UNCONFIRMED)
        kept = set(first_of_each([*confirmed, *others]))
        return [sample for sample in every if sample in kept]


def first_of_each(samples: Iterable[Sample], most_a_value: int = MOST_A_VALUE) -> list[Sample]:
    counts: Counter[str | None] = Counter()
    kept = []
    for sample in samples:
        counts[sample.listed.value] += 1
        if counts[sample.listed.value] <= most_a_value:
            kept.append(sample)
    return kept[:MOST_EXAMPLES]
