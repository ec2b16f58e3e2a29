"""How large a bias a number of pieces could miss."""

from bisect import bisect_left
from math import ceil, exp, lgamma, log

from knuckle_rules.fairness.evidence import log_decisive, log_fortune
from knuckle_rules.fairness.intervals import boundary

# A bias counts as one that could be missed unless it is caught at least this often.
POWER = 0.95
# A binomial term this small no longer changes the sum.
NEGLIGIBLE = 1e-9


def blind_range(total: int, expected: float, faces: int, tests: int = 1) -> tuple[float, float]:
    """A face whose true share is outside this range is caught with a chance of POWER or more, by its own bet alone."""
    decisive = log_decisive(faces, tests)
    return 1 - _surely_caught(total, 1 - expected, decisive), _surely_caught(total, expected, decisive)


def _surely_caught(total: int, expected: float, decisive: float) -> float:
    def is_decisive(count: int) -> bool:
        return float(log_fortune((count, total - count), (expected, 1 - expected))) >= decisive

    needed = bisect_left(range(total + 1), True, lo=ceil(total * expected), key=is_decisive)
    if needed > total:
        return 1.0
    return boundary(lambda share: _chance_of_fewer(needed, total, share) > 1 - POWER, (needed - 1) / total, 1.0)


def _chance_of_fewer(needed: int, total: int, share: float) -> float:
    """The binomial tail, summed from its largest term: `share` is at least (needed - 1) / total."""
    count = needed - 1
    ways = lgamma(total + 1) - lgamma(count + 1) - lgamma(total - count + 1)
    term, chance = exp(ways + count * log(share) + (total - count) * log(1 - share)), 0.0
    while term > NEGLIGIBLE:
        chance += term
        term *= count * (1 - share) / ((total - count + 1) * share)
        count -= 1
    return chance
