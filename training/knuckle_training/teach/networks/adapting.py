"""Tunes a classifier to a player's own pieces, without torch.

What goes wrong with strange dice is seeing their markings: red pips on black, glare, marbling. That is the work of the
first layers, and no refitting of the last one mends it. So only the first convolutions are tuned.
"""

from collections.abc import Iterator

import numpy as np

from knuckle_models.classifier import STATES, softmax
from knuckle_training.scenes import Array
from knuckle_training.teach.networks.gradients import Graph
from knuckle_training.teach.networks.patches import NOT_A_PIECE, Sampler

BATCH = 8
RATE = 0.008  # the largest step, as a share of a kernel's typical weight
WARM_UP_STEPS = 20
TUNED_LAYERS = 3  # more learn no better, and forget what a cocked piece looks like
STATE_WEIGHT = 0.5
_NONE = STATES.index("none")


class Adapter:
    def __init__(self, onnx_file: bytes, sampler: Sampler) -> None:
        self.graph = Graph(onnx_file)
        self._sampler = sampler

    def run(self, steps: int) -> Iterator[int]:
        """Changes `graph`, yielding after each step."""
        optimisers = {name: _Adam(kernel) for name, kernel in [*self.graph.kernels.items()][:TUNED_LAYERS]}
        for step in range(steps):
            crops, truth = self._sampler.batch(BATCH)
            (values, states, *_), backward = self.graph.run(crops, optimisers)
            gradients = backward([_value_gradient(values, truth), _state_gradient(states, truth)])
            for name, optimiser in optimisers.items():
                optimiser.step(gradients[name], RATE * min((step + 1) / WARM_UP_STEPS, 1 - step / steps))
            yield step


def _value_gradient(logits: Array, truth: Array) -> Array:
    wanted = np.eye(logits.shape[1], dtype=np.float32)[truth]
    return np.asarray((softmax(logits) - wanted) * (truth != NOT_A_PIECE)[:, None])


def _state_gradient(logits: Array, truth: Array) -> Array:
    """A label says that a piece is there, not how it lies. So the odds among flat, cocked and hidden are left alone."""
    allowed = (np.arange(len(STATES)) == _NONE) == (truth == NOT_A_PIECE)[:, None]
    return np.asarray(STATE_WEIGHT * (softmax(logits) - softmax(np.where(allowed, logits, -np.inf))))


class _Adam:
    MOMENTUM, MEMORY = 0.9, 0.99

    def __init__(self, weights: Array) -> None:
        self._weights, self._typical, self._count = weights, float(weights.std()), 0
        self._mean, self._square = np.zeros_like(weights), np.zeros_like(weights)

    def step(self, gradient: Array, rate: float) -> None:
        self._count += 1
        self._mean += (1 - self.MOMENTUM) * (gradient - self._mean)
        self._square += (1 - self.MEMORY) * (gradient * gradient - self._square)
        spread = np.sqrt(self._square / (1 - self.MEMORY**self._count)) + 1e-8
        self._weights -= rate * self._typical * self._mean / spread
