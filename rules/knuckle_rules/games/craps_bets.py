"""The bets of craps: what each pays, and what a throw does to it."""

from dataclasses import dataclass
from fractions import Fraction

from knuckle_rules.pieces import total_chances
from knuckle_rules.players import Player

TOTALS = total_chances("d6", 2)
SEVEN = 7
NATURALS = (7, 11)
CRAPS = (2, 3, 12)
BARRED = 12  # the craps that a don't bet does not win
PLACE_PAYS = {
    4: Fraction(9, 5),
    5: Fraction(7, 5),
    6: Fraction(7, 6),
    8: Fraction(7, 6),
    9: Fraction(7, 5),
    10: Fraction(9, 5),
}
POINTS = tuple(PLACE_PAYS)


def point_made(point: int) -> Fraction:
    """The chance that a point comes before a 7."""
    return TOTALS[point] / (TOTALS[point] + TOTALS[SEVEN])


@dataclass
class Bet:
    """A line or come bet has no `number` until it is given its point."""

    player: Player
    kind: str
    number: int | None
    chips: int = 0
    odds: int = 0  # chips behind a line or come bet

    @property
    def is_dont(self) -> bool:
        return self.kind.startswith("dont")

    @property
    def title(self) -> str:
        return self.kind.replace("dont-", "don't ") + (f" {self.number}" if self.number else "")

    def result(self, total: int, *, come_out: bool, odds_work: bool = True) -> int | None:
        """The chips that a throw wins, or loses if negative. None when it decides nothing."""
        if self.number is None:
            if total in POINTS:
                return None
            if self.is_dont and total == BARRED:
                return 0
            return self.chips if (total in NATURALS) != self.is_dont else -self.chips
        if total not in (self.number, SEVEN) or (self.kind == "place" and come_out):
            return None
        odds = self.odds if odds_work else 0
        if (total == SEVEN) != self.is_dont:
            return -self.chips - odds
        if self.kind == "place":
            return int(self.chips * PLACE_PAYS[self.number])
        true_odds = TOTALS[SEVEN] / TOTALS[self.number]
        return self.chips + int(odds / true_odds if self.is_dont else odds * true_odds)
