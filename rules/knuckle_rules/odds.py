"""A game's odds, in one shape for people and for programs."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

Number = Fraction | float | int


@dataclass(frozen=True)
class Figure:
    key: str  # its name in JSON
    label: str
    value: Number
    is_chance: bool = True


@dataclass(frozen=True)
class Chances:
    """The chance of each of a set of outcomes."""

    key: str
    label: str
    rows: Mapping[str, Number] | Mapping[int, Number]


@dataclass(frozen=True)
class Odds:
    figures: tuple[Figure, ...] = ()
    tables: tuple[Chances, ...] = ()
    notes: tuple[str, ...] = ()  # what the figures assume

    def to_dict(self) -> dict[str, object]:
        row: dict[str, object] = {
            figure.key: float(figure.value) if isinstance(figure.value, Fraction) else figure.value
            for figure in self.figures
        }
        for table in self.tables:
            row[table.key] = {str(outcome): float(chance) for outcome, chance in table.rows.items()}
        return row | {"notes": list(self.notes)}


def mean(chances: Mapping[int, Fraction]) -> Fraction:
    return sum((outcome * chance for outcome, chance in chances.items()), Fraction(0))


def tie_chance(chances: Mapping[int, Fraction]) -> Fraction:
    """The chance that two players, each drawing from `chances`, get the same."""
    return sum((chance * chance for chance in chances.values()), Fraction(0))
