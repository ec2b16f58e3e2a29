"""Shut the Box, solved over every set of open tiles."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from knuckle_rules.pieces import total_chances

Tiles = frozenset[int]
Cover = tuple[int, ...]

HIGHEST_FACE = 6
_TOTALS = {dice: {total: float(chance) for total, chance in total_chances("d6", dice).items()} for dice in (1, 2)}


def _splits(total: int, lowest: int = 1) -> Iterator[Cover]:
    """The ways to make a total of different numbers, each in rising order."""
    yield (total,)
    for first in range(lowest, (total + 1) // 2):
        yield from ((first, *rest) for rest in _splits(total - first, first + 1))


class BoxSolver:
    def __init__(self, most_tiles: int, one_die: bool) -> None:
        self._one_die = one_die
        self._ways = {
            total: sorted((cover for cover in _splits(total) if len(cover) <= most_tiles), key=len)
            for total in (*_TOTALS[1], *_TOTALS[2])
        }
        self.expected_penalty = cache(self._expected_penalty)
        self.shut_chance = cache(self._shut_chance)

    def covers(self, tiles: Tiles, total: int) -> list[Cover]:
        """The ways to cover a total, those with the fewest tiles first."""
        return [cover for cover in self._ways[total] if tiles.issuperset(cover)]

    def dice_counts(self, tiles: Tiles) -> tuple[int, ...]:
        return (1, 2) if self._one_die and max(tiles, default=0) <= HIGHEST_FACE else (2,)

    def penalty_after(self, tiles: Tiles, dice: int) -> float:
        """The average penalty of throwing this many dice, when all later play keeps it as low as possible."""
        return self._mean(tiles, dice, lambda rests: min(map(self.expected_penalty, rests), default=sum(tiles)))

    def _expected_penalty(self, tiles: Tiles) -> float:
        return min(self.penalty_after(tiles, dice) for dice in self.dice_counts(tiles))

    def _shut_chance(self, tiles: Tiles) -> float:
        """The chance of covering every tile, when that is the only aim."""
        if not tiles:
            return 1.0
        return max(
            self._mean(tiles, dice, lambda rests: max(map(self.shut_chance, rests), default=0.0))
            for dice in self.dice_counts(tiles)
        )

    def _mean(self, tiles: Tiles, dice: int, worth: Callable[[Iterable[Tiles]], float]) -> float:
        """Over a throw's totals. `worth` is given the tiles that each cover of a total would leave."""
        return sum(
            chance * worth(map(tiles.difference, self.covers(tiles, total))) for total, chance in _TOTALS[dice].items()
        )


solver = cache(BoxSolver)
