"""Reads a piece by the examples that it is like. The table, the labelling page and `knuckle teach` all use it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from knuckle_models.learning.markings import Gallery
from knuckle_models.learning.votes import USUAL, Votes, Weights, bearing, fit_weights
from knuckle_models.runtime import Array

Value = int | str

DOUBTED_PIECE, DOUBTED_FLAT = 0.8, 0.5  # the classifier's chances, below which an example votes on the state too
LEAST_AGAINST_SLIP = 2  # examples; of one against one, nobody can tell which is wrong
TILTS = np.radians([0, 11, 22, 33, 44]).tolist()
TILT_GROWTH = 1.5  # the tilt is sought again once there are this many times more examples
MOST_FOR_TILT = 72  # examples
TILT_SHARPNESS, TILT_MARGIN = 20, 2.0  # a tilt must be this much likelier, as a log, than a camera overhead


@dataclass(frozen=True, eq=False)
class Look:
    """One piece as the classifier saw it, and its markings."""

    chances: Mapping[Value, float]  # values that it lacks count as unlikely; if it lacks all, as equally likely
    states: Array
    embedding: Array
    markings: Array
    colour: Array


@dataclass(frozen=True, eq=False)
class Example:
    look: Look
    value: Value | None  # None for what is not a piece of this kind


class Learner:
    """It never changes, so one thread may read with it while another teaches its successor."""

    def __init__(self, values: Sequence[Value], examples: Sequence[Example] = (), weights: Weights = USUAL) -> None:
        self.values, self.examples, self.weights = list(values), tuple(examples), weights
        self._looks = [example.look for example in examples]
        self._truth = np.array([[*values, None].index(example.value) for example in examples], int)
        self._members = np.eye(len(values) + 1, dtype=np.float32)[self._truth]
        self._tilt_sought_at = len(examples)  # how many examples there were
        self._alike = np.full((len(examples), len(examples)), np.nan, np.float32)  # by markings, as far as known

    def taught(self, examples: Sequence[Example], values: Sequence[Value] | None = None) -> "Learner":
        """A learner with just these examples, and weights that suit them. Work on those that it shares is reused."""
        seeks_tilt = not self._tilt_sought_at / TILT_GROWTH < len(examples) < self._tilt_sought_at * TILT_GROWTH
        tilt = find_tilt(examples) if seeks_tilt else self.weights.tilt
        new = Learner(self.values if values is None else values, examples, Weights(tilt=tilt))
        if not seeks_tilt:
            new._tilt_sought_at = self._tilt_sought_at
        if tilt == self.weights.tilt:
            places = {look: index for index, look in enumerate(self._looks)}
            here = [index for index, look in enumerate(new._looks) if look in places]
            there = [places[new._looks[index]] for index in here]
            new._alike[np.ix_(here, here)] = self._alike[np.ix_(there, there)]
        if len(set(new._truth)) > 1:  # one value alone cannot show how alike is alike enough
            new.weights = fit_weights(new.chances_of_truth, tilt)
        return new

    def without_slips(self) -> "Learner":
        """Less each example that looks like none of its own value but like several of another, as a wrong tap does."""
        if not self.examples:
            return self
        votes = USUAL.votes(*self._likeness) * self._bearings
        np.fill_diagonal(votes, 0)
        backed = ((votes > 1) @ self._members * self._members).any(1)
        slips = ~backed & (((votes > np.exp(USUAL.log_vote)) @ self._members).max(1) >= LEAST_AGAINST_SLIP)
        return self.taught([*compress(self.examples, ~slips)]) if slips.any() else self

    def weighed(self, weights: Weights) -> "Learner":
        """The same examples under other weights, but for the tilt."""
        other = copy(self)
        other.weights = replace(weights, tilt=self.weights.tilt)
        return other

    def votes(self, look: Look) -> Votes:
        each = np.zeros(0)
        if self.examples:
            likeness = self._embeddings @ _unit(look.embedding), self._gallery.likeness(look.markings)
            each = self.weights.votes(*likeness, np.linalg.norm(self._colours - look.colour, axis=-1))
        tally = (each * bearing(self._answers(look)[self._truth], self._own_chances)) @ self._members
        piece, flat = each @ (self._doubted * bearing(_standing(look), self._standings))
        return Votes(self.weights, self._prior(look), tally[:-1], float(tally[-1]), float(piece), float(flat))

    def chances(self, looks: Sequence[Look]) -> Array:
        """A row for each look, with the chance of each value."""
        rows = [votes.revise(votes.prior) for votes in map(self.votes, looks)]
        return np.reshape(rows, (len(looks), len(self.values)))

    def held_out(self) -> Array:
        """The same for each example, as the others see it."""
        tallies = self._tallies(self.weights)[:, :-1]
        return np.asarray(tallies / tallies.sum(1, keepdims=True))

    def chances_of_truth(self, weights: Weights | None = None, own_vote: bool = False) -> Array:
        """The chance that it gives each example's true value, by the others alone or with that example's own vote."""
        tallies = self._tallies(weights or self.weights, own_vote)
        return np.asarray(tallies[np.arange(len(tallies)), self._truth] / tallies.sum(1))

    def _tallies(self, weights: Weights, own_vote: bool = False) -> Array:
        """A row for each example, with the votes for each value and for none, the classifier's among them."""
        if not self.examples:
            return np.asarray(self._members)
        votes = weights.votes(*self._likeness) * self._bearings
        if not own_vote:
            np.fill_diagonal(votes, 0)
        return np.asarray(votes @ self._members + np.pad(weights.tempered(self._priors), ((0, 0), (0, 1))))

    def _prior(self, look: Look) -> Array:
        return np.array([look.chances.get(value, 0.0) for value in self.values])

    def _answers(self, look: Look) -> Array:
        """The classifier's chance of each value, and of no piece."""
        return np.append(self._prior(look), look.states[-1])

    @cached_property
    def _priors(self) -> Array:
        return np.array([*map(self._prior, self._looks)])

    @cached_property
    def _embeddings(self) -> Array:
        return np.array([_unit(look.embedding) for look in self._looks])

    @cached_property
    def _colours(self) -> Array:
        return np.array([look.colour for look in self._looks])

    @cached_property
    def _gallery(self) -> Gallery:
        return Gallery([look.markings for look in self._looks], self.weights.tilt)

    @cached_property
    def _likeness(self) -> tuple[Array, Array, Array]:
        """Of every two examples: by embedding, by markings, and how far apart their colours are."""
        distances = np.linalg.norm(self._colours[:, None] - self._colours, axis=-1)
        return self._embeddings @ self._embeddings.T, _compare(self._looks, self._gallery, self._alike), distances

    @cached_property
    def _bearings(self) -> Array:
        """A row for each example, with every example's bearing on it."""
        return bearing(np.array([*map(self._answers, self._looks)])[:, self._truth], self._own_chances)

    @cached_property
    def _own_chances(self) -> Array:
        return np.array([self._answers(look)[truth] for look, truth in zip(self._looks, self._truth, strict=True)])

    @cached_property
    def _standings(self) -> Array:
        return np.reshape([*map(_standing, self._looks)], (-1, 2))

    @cached_property
    def _doubted(self) -> Array:
        """For each example, whether the classifier wrongly doubts that it is a piece, and that it lies flat."""
        return np.asarray((self._standings < (DOUBTED_PIECE, DOUBTED_FLAT)) * (1 - self._members[:, -1:]))


def _standing(look: Look) -> Array:
    """The classifier's chance that it is a piece, and if so that it lies flat."""
    return np.array([1 - look.states[-1], look.states[0] / (1 - look.states[-1] + 1e-9)])


def _unit(vector: Array) -> Array:
    return np.asarray(vector / (np.linalg.norm(vector) + 1e-6), np.float32)


def _compare(looks: Sequence[Look], gallery: Gallery, known: Array) -> Array:
    """Fills in the likeness of every two markings wherever `known` has NaN, comparing each pair one way round."""
    for index, look in enumerate(looks):
        if np.isnan(known[index, : index + 1]).any():
            known[index, : index + 1] = known[: index + 1, index] = gallery.likeness(look.markings, index + 1)
    return known


def find_tilt(examples: Sequence[Example]) -> float:
    """The one at which markings best tell the commonest values apart."""
    counts = Counter(example.value for example in examples if example.value is not None)
    values = [value for value, count in counts.most_common() if count > 1]
    groups = ([example for example in examples if example.value == value][-MOST_FOR_TILT // 6 :] for value in values)
    chosen = [example for group in groups for example in group][:MOST_FOR_TILT]
    if len(values) < 2:
        return 0.0
    looks = [example.look for example in chosen]
    same = np.array([[one.value == other.value for other in chosen] for one in chosen])

    def likelihood(tilt: float) -> float:
        alike = _compare(looks, Gallery([look.markings for look in looks], tilt), np.full(same.shape, np.nan))
        votes = np.exp(TILT_SHARPNESS * alike) * (1 - np.eye(len(looks)))
        return float(np.log((votes * same).sum(1) / votes.sum(1) + 0.01).sum()) - TILT_MARGIN * (tilt > 0)

    return float(max(TILTS, key=likelihood))
