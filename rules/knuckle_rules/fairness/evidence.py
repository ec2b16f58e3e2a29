"""Evidence against a set of shares, as an e-value: what a gambler who bet against them has made of a stake of 1.

If the shares are true, the chance that the fortune ever reaches 1 / LEVEL is at most LEVEL (Ville's inequality),
however often anyone looks. The stake is split evenly between one bet on all the faces together, and one on each face
against the rest. Each bet is a mixture of Dirichlet priors centred on the shares, so only the counts matter.

A count may be an array, which weighs many dice at many moments in one call.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from math import exp, lgamma, log
from typing import Any

import numpy as np
from numpy.typing import NDArray

# The chance of ever calling true shares biased.
LEVEL = 0.05
# How many pieces each prior is worth. The weak one catches a gross bias soon, and the strong one a slight bias at all.
PRIOR_STRENGTHS = (4, 40, 400)
# Keeps a p-value above zero, where a float would round it there.
LARGEST_LOG_EVIDENCE = 690.0

Count = int | NDArray[np.int64]
Logs = NDArray[np.floating[Any]]


def log_evidence(counts: Sequence[Count], shares: Sequence[float]) -> Logs:
    """Against faces landing with these shares."""
    return _log_mean([log_fortune(*bet) for bet in _bets(counts, shares)])


def log_evidence_of_difference(first: Sequence[Count], second: Sequence[Count], shares: Sequence[float]) -> Logs:
    """Against two sets landing alike. `shares` only centres the priors, and need not be true of either.

    The bets are paid at the pooled shares, which fit at least as well as the true ones. So the fortune never exceeds
    an honest one, in whatever order the two sets grow.
    """
    fortunes = [
        log_forecast(one, prior) + log_forecast(other, prior) - log_best_fit(_added(one, other))
        for (one, prior), (other, _) in zip(_bets(first, shares), _bets(second, shares), strict=True)
    ]
    return _log_mean(fortunes)


def p_value(log_e: float, tests: int = 1) -> float:
    """Multiplied by the number of tests (Bonferroni), so that LEVEL bounds the chance of a false alarm in any."""
    return exp(-min(max(log_e - log(tests), 0.0), LARGEST_LOG_EVIDENCE))


def log_decisive(faces: int, tests: int = 1) -> float:
    """The fortune at which one bet alone settles the whole test, when that is one of so many."""
    return log(tests * (faces + 1) / LEVEL)


def log_fortune(counts: Sequence[Count], shares: Sequence[float]) -> Logs:
    """Of one bet."""
    return log_forecast(counts, shares) - sum(count * log(share) for count, share in zip(counts, shares, strict=True))


def log_forecast(counts: Sequence[Count], shares: Sequence[float]) -> Logs:
    """The chance that the priors gave to a sequence with these counts."""
    total = sum(counts)
    forecasts = [
        sum(_log_rising(strength * share, count) for count, share in zip(counts, shares, strict=True))
        - _log_rising(strength, total)
        for strength in PRIOR_STRENGTHS
    ]
    return _log_mean(forecasts)


def log_best_fit(counts: Sequence[Count]) -> Logs:
    """The chance of a sequence with these counts, under its own shares."""
    total = np.maximum(sum(counts), 1)
    return np.asarray(sum(count * np.log(np.maximum(count, 1) / total) for count in counts))


def _bets(counts: Sequence[Count], shares: Sequence[float]) -> Iterator[tuple[Sequence[Count], Sequence[float]]]:
    yield counts, shares
    total = sum(counts)
    for count, share in zip(counts, shares, strict=True):
        yield (count, total - count), (share, 1 - share)


def _added(first: Sequence[Count], second: Sequence[Count]) -> list[Count]:
    return [one + other for one, other in zip(first, second, strict=True)]


def _log_rising(start: float, steps: Count) -> Logs:
    """Of start * (start + 1) * ..., with `steps` factors."""
    least, most = int(np.min(steps)), int(np.max(steps))
    table = np.array([lgamma(start + step) for step in range(least, most + 1)]) - lgamma(start)
    return np.asarray(table[steps - least])


def _log_mean(logs: Sequence[Logs]) -> Logs:
    return np.asarray(reduce(np.logaddexp, logs) - log(len(logs)))
