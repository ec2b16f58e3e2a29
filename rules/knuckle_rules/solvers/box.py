"""Shut the Box, solved over every set of open tiles."""

from functools import cache

from knuckle_rules.pieces import total_chances

Tiles = frozenset[int]
Cover = tuple[int, ...]

_TOTALS = {total: float(chance) for total, chance in total_chances("d6", 2).items()}


def covers(tiles: Tiles, total: int) -> list[Cover]:
    """The ways to cover a total: its own tile, or two different ones."""
    ways = [(total,), *((low, total - low) for low in range(1, (total + 1) // 2))]
    return [cover for cover in ways if tiles.issuperset(cover)]


@cache
def expected_penalty(tiles: Tiles) -> float:
    """The average penalty from here, before a throw, when every cover keeps it as low as possible."""
    return sum(
        chance * min((expected_penalty(tiles.difference(cover)) for cover in covers(tiles, total)), default=sum(tiles))
        for total, chance in _TOTALS.items()
    )


@cache
def shut_chance(tiles: Tiles) -> float:
    """The chance of covering every tile, when that is the only aim."""
    if not tiles:
        return 1.0
    return sum(
        chance * max((shut_chance(tiles.difference(cover)) for cover in covers(tiles, total)), default=0.0)
        for total, chance in _TOTALS.items()
    )
