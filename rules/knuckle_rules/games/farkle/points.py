"""What dice score in Farkle."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import combinations

Dice = tuple[int, ...]  # lowest first

DICE = 6
FACES = (1, 2, 3, 4, 5, 6)
STEP = 50  # every score is a multiple of this

_SINGLES = {1: 100, 5: 50}
_ALIKE = {4: 1000, 5: 2000, 6: 3000}
_SIX_DICE = {(1, 1, 1, 1, 1, 1): 1500, (2, 2, 2): 1500, (2, 4): 1500, (3, 3): 2500}  # by the sizes of their sets


def _alike(face: int, dice: int, three_ones: int) -> int:
    """The best grouping of some dice of one face, or 0 if any of them would be left over."""
    groups = {1: _SINGLES.get(face, 0), 3: three_ones if face == 1 else 100 * face} | _ALIKE
    splits = ((points, dice - size) for size, points in groups.items() if points and size <= dice)
    rests = ((points, left, _alike(face, left, three_ones)) for points, left in splits)
    return max((points + rest for points, left, rest in rests if rest or not left), default=0)


def points(dice: Dice, three_ones: int) -> int:
    """In their best grouping, or 0 unless every one of them scores."""
    sets = Counter(dice)
    by_face = [_alike(face, size, three_ones) for face, size in sets.items()]
    return max(sum(by_face) if all(by_face) else 0, _SIX_DICE.get(tuple(sorted(sets.values())), 0))


@cache
def keeps(thrown: Dice, three_ones: int) -> Mapping[Dice, int]:
    """What may be kept of a throw, with its points: the best first, and of equals the one with more dice."""
    sets = dict.fromkeys(keep for size in range(len(thrown), 0, -1) for keep in combinations(thrown, size))
    scoring = ((keep, worth) for keep in sets if (worth := points(keep, three_ones)))
    return dict(sorted(scoring, key=lambda pair: -pair[1]))
