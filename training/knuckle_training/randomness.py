"""Seeded random choices, in the words that scene building needs."""

import math
import random
from collections.abc import Mapping
from typing import TypeVar

import numpy as np

T = TypeVar("T")

# Seeds in one block share their costly assets (patterns, meshes); seeds in different blocks share none.
SEEDS_PER_BLOCK = 4000


class Rng(random.Random):
    """The same seed and stream always give the same choices."""

    def __init__(self, seed: int, stream: str = "") -> None:
        super().__init__(f"{stream}/{seed}")
        self._block = seed // SEEDS_PER_BLOCK
        self.numpy = np.random.default_rng(self.getrandbits(64))

    @property
    def first_seed(self) -> int:
        """The first of this block's seeds."""
        return self._block * SEEDS_PER_BLOCK

    def aside(self, stream: str) -> "Rng":
        """For a detail that must leave all later choices as they would be without it."""
        return Rng(self.first_seed, f"{stream}/{hash(self.getstate()[1])}")

    def flip(self, probability: float) -> bool:
        return self.random() < probability

    def spread(self, low: float, high: float) -> float:
        """A number between the two, each doubling being as likely as the next."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def around(self, reach: float) -> float:
        return self.uniform(-reach, reach)

    def angle(self) -> float:
        return self.uniform(0, math.tau)

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def pooled(self, size: int) -> int:
        """One of this block's `size` asset seeds, so that a cache of the assets is hit often."""
        return self.first_seed + self.randrange(size)
