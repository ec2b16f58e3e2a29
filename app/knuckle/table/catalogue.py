"""The games as the page offers them."""

from contextlib import suppress
from dataclasses import asdict
from itertools import cycle, islice
from typing import Any

from knuckle.scoring.throws import as_move
from knuckle_rules import GameInfo, Option, SetupError, list_games, new_game

MOST_SAMPLE_PIECES = 5


def catalogue(pieces: str | None) -> list[dict[str, Any]]:
    """`pieces` is the kind on this table, which becomes the default in the games that can be played with it."""
    return [
        asdict(game) | {"options": [_offered(option, pieces) for option in game.options], "sample": _sample(game)}
        for game in list_games()
        if game.error is None
    ]


def _offered(option: Option, pieces: str | None) -> dict[str, Any]:
    if pieces and option.name == "pieces":
        with suppress(SetupError):
            return asdict(option) | {"default": option.read(pieces)}
    return asdict(option)


def _sample(game: GameInfo) -> dict[str, str] | None:
    """A throw to draw on the game's card, so that people see what it is played with."""
    try:
        expected = new_game(game.name, ["Ann", "Bob"]).expects()
    except SetupError:  # a plug-in may need other players or an option
        return None
    values = islice(cycle(reversed(expected.values)), min(expected.count or MOST_SAMPLE_PIECES, MOST_SAMPLE_PIECES))
    return {"pieces": expected.pieces, "move": as_move(values)} if expected.values else None
