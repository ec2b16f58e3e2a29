"""The people at the table, and what they may be called."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from knuckle_rules.errors import SetupError, shown

MOST_PLAYERS = 40
LONGEST_NAME = 60


@dataclass(eq=False)
class Player:
    name: str
    score: int = 0
    out: bool = False  # knocked out, or gone
    left: bool = False  # gone by choice, and so free to join again


def name_key(name: str) -> str:
    """What two spellings of one name have in common, whatever their case or the form of their accents."""
    return unicodedata.normalize("NFKC", name.strip()).casefold()


def name_fault(name: str) -> str | None:
    """Why this cannot be a player's name, if it cannot."""
    if not name.strip():
        return "A player's name cannot be empty."
    if len(name) > LONGEST_NAME:
        return f"The name {shown(name)} is longer than {LONGEST_NAME} characters."
    if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in name):
        return f"The name {shown(name)} holds a character that cannot be printed."
    return None


def seat(names: Iterable[str]) -> list[Player]:
    players = [Player(str(name).strip()) for name in names]
    if not 1 <= len(players) <= MOST_PLAYERS:
        raise SetupError(f"A game takes 1 to {MOST_PLAYERS} players, not {len(players):,}.")
    taken = set()
    for player in players:
        if fault := name_fault(player.name):
            raise SetupError(fault)
        if name_key(player.name) in taken:
            raise SetupError(f"Two players are called {shown(player.name)}. Names must differ by more than case.")
        taken.add(name_key(player.name))
    return players
