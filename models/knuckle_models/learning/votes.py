"""How the examples' votes on a piece are weighed against what the classifier says of it."""

import math
from collections.abc import Callable
from dataclasses import astuple, dataclass

import numpy as np

from knuckle_models.runtime import Array

LIKE_EMBEDDING, LIKE_MARKINGS = 0.8, 0.62  # a usual likeness between two looks at one face
MOST_LOG_VOTE = 30
LEAST_CHANCE = 0.02  # below this, a classifier's chances are mostly noise
SLIP_SHARE = 0.01  # of the examples may have the wrong value, and are no reason to change the weights


@dataclass(frozen=True)
class Weights:
    """The classifier has one vote, and an example has more the more it is like the piece."""

    log_vote: float = 2.5  # of an example with the usual likeness
    embedding: float = 6.0  # how fast that log grows with each likeness
    markings: float = 25.0
    colour: float = 0.02  # and how fast it falls with the distance between two colours
    log_trust: float = 0.0  # of the power that the classifier's chances are raised to
    tilt: float = 0.0  # at which markings are compared

    def votes(self, embedding: Array, markings: Array, colour_distance: Array) -> Array:
        scores = self.embedding * (embedding - LIKE_EMBEDDING) + self.markings * (markings - LIKE_MARKINGS)
        scores -= self.colour * colour_distance
        return np.asarray(np.exp((scores + self.log_vote).clip(-MOST_LOG_VOTE, MOST_LOG_VOTE)))

    def tempered(self, chances: Array) -> Array:
        powers = (chances.astype(float) + 1e-9) ** math.exp(self.log_trust)
        return np.asarray(powers / powers.sum(-1, keepdims=True))


def bearing(chances: Array, own: Array) -> Array:
    """The share of an example's vote that counts, from the classifier's chances of its answer: here, and on itself.

    An example shows that the classifier errs as badly as it did there, and no worse. So one that was read right
    hardly weakens a sure reading of another face, however alike the two look.
    """
    return np.asarray(np.square(np.minimum(1, (chances + LEAST_CHANCE) / (own + LEAST_CHANCE))))


USUAL = Weights()
_USUAL = np.array(astuple(USUAL))
_SPREADS = np.array([3.0, 8.0, 8.0, 0.2, 0.6])  # how far each weight but the tilt is expected to lie from the usual
_LEAST, _MOST = np.array([(-10, 100), (0, 200), (0, 200), (0, 10), (-5, 2), (0, 1)]).T
_STEPS = 3, 1, 1 / 2, 1 / 4, 1 / 8  # in spreads


def fit_weights(chances_of_truth: Callable[[Weights], Array], tilt: float) -> Weights:
    """The weights under which the examples' true values are likeliest. With few examples they stay near the usual."""

    def surprise(row: Array) -> float:
        oddness = np.log1p(np.square((row - _USUAL)[: len(_SPREADS)] / _SPREADS)).sum()  # Cauchy's: odd pieces exist
        return float(oddness - np.log(chances_of_truth(Weights(*row.tolist())) + SLIP_SHARE).sum())

    best = np.array(astuple(Weights(tilt=tilt)))
    least, moves = surprise(best), np.eye(len(_SPREADS), len(best)) * _SPREADS[:, None]
    for step in _STEPS:
        before = math.inf
        while least < before - 0.01:
            before = least
            for move in *moves, *-moves:
                if (tried := surprise(row := np.clip(best + step * move, _LEAST, _MOST))) < least:
                    best, least = row, tried
    return Weights(*best.tolist())


@dataclass(frozen=True, eq=False)
class Votes:
    """What the examples say of one piece."""

    weights: Weights
    prior: Array  # the classifier's chances
    values: Array  # for each value
    decoy: float  # that it is no piece
    # Only examples that the classifier got wrong in these ways vote, so it still notices clutter and cocked dice.
    piece: float  # that it is a piece
    flat: float  # that it lies flat and in view

    @property
    def against(self) -> float:
        """The chance that it is no piece, by the examples alone."""
        return self.decoy / (1 + float(self.values.sum()) + self.decoy)

    def revise(self, chances: Array) -> Array:
        """The chance of each value, from the classifier's."""
        return np.asarray((self.weights.tempered(chances) + self.values) / (1 + self.values.sum()))

    def revise_states(self, states: Array) -> Array:
        """The chance of each of STATES, from the classifier's."""
        lying = states[:-1] + 1e-9
        lying = (lying / lying.sum() + self.flat * np.eye(len(lying))[0]) / (1 + self.flat)
        is_piece = (1 - states[-1] / (1 + self.piece)) * (1 - self.against)
        return np.append(lying * is_piece, 1 - is_piece)
