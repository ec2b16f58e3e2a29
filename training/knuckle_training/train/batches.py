"""Gathers samples into shuffled batches."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from knuckle_training.randomness import Rng
from knuckle_training.scenes import Array

POOLED_BATCHES = 60


def batched(rng: Rng, samples: Iterator[list[Array]], size: int, uses: int = 2) -> Iterator[list[Array]]:
    """Each sample has its uses some way apart. Making one costs nearly as much as learning from it."""
    pool: list[list[Array]] = []
    while True:
        filling = len(pool) < size * POOLED_BATCHES
        pool += [*islice(samples, size * 2 if filling else size // uses)] * uses
        for last in range(len(pool) - 1, len(pool) - 1 - size, -1):
            other = rng.randint(0, last)
            pool[last], pool[other] = pool[other], pool[last]
        yield [np.array(parts) for parts in zip(*pool[-size:], strict=True)]
        del pool[-size:]
