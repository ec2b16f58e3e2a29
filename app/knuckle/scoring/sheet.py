"""A game's moves beside what the camera saw. Every export of a replay or a stored game is written from one."""

import csv
import io
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from knuckle_rules import Game, Played
from knuckle_rules.game import start_game
from knuckle_rules.notation import EDIT_FORMS, TABLE_FORMS, split
from knuckle_rules.options import spelled
from knuckle_rules.players import name_key
from knuckle_vision.reading import Reading


@dataclass(frozen=True)
class Row:
    """A move, a throw that the camera saw, or both."""

    played: Played | None
    reading: Reading | None = None
    answered: bool = False  # a person has said what was thrown
    note: str = ""  # why it was not scored


@dataclass(frozen=True)
class ScoreSheet:
    game: Game
    first_players: Sequence[str]
    rows: Sequence[Row]  # in order; a throw that was taken out has none
    problems: Sequence[str] = ()

    def state(self) -> dict[str, Any]:
        return provisional(self.game.state(), self.problems) | {"moves": self.game.moves}

    def scores(self) -> list[str]:
        """Everyone's score after each row, as in "Ann 24; Bob 31"."""
        game, scores = start_game(self.game.name, self.first_players, self.game.options), []
        for row in self.rows:
            if row.played and not row.played.illegal:
                game.play(row.played.move)
            scores.append("; ".join(f"{player['name']} {player['score']}" for player in game.state()["players"]))
        return scores

    def command(self) -> str:
        """The command that scores the game's notation."""
        players = io.StringIO()
        csv.writer(players, lineterminator="").writerow(self.first_players)
        options = (word for name, value in self.game.options.items() for word in ("--set", f"{name}={spelled(value)}"))
        return _one_line(shlex.join(["knuckle", "score", self.game.name, "--players", players.getvalue(), *options]))

    def notation(self) -> str:
        """A move file, with each move's number and player and each throw's time in a comment."""
        return f"# {self.command()}\n" + "".join(f"{_one_line(self._line(row))}\n" for row in self.rows)

    def _line(self, row: Row) -> str:
        played, reading = row.played, row.reading
        when = [f"{reading.time_s or 0:.1f} s in {PurePath(reading.file or '').name}"] if reading else []
        if played is None:
            return f"# {' '.join(map(str, reading.values if reading else ()))} at {when[0]}. {row.note}"
        facts = [f"move {played.number}", player_of(self.game, played), *when, played.unsure and "unsure"]
        comment = ", ".join(fact for fact in facts if fact)
        if played.illegal:
            return f"# {played.move} ({comment}) no longer counts: {played.illegal}"
        return f"{played.move:<12}  # {comment}"


def provisional(state: dict[str, Any], problems: Sequence[str]) -> dict[str, Any]:
    return state | ({"provisional": True, "problems": list(problems)} if problems else {})


def is_throw(game: Game, move: str) -> bool:
    """Whether a move, in the notation's own spelling, is a throw."""
    verb = move.partition(" ")[0]
    return verb not in EDIT_FORMS and all(verb != form.split()[0] for form in game.forms + TABLE_FORMS)


def player_of(game: Game, played: Played) -> str | None:
    """Who made a move. One that names a player, such as a bet, is theirs, whoever's turn it was."""
    verb, *words = split(played.move)
    if not any(form.split()[:2] == [verb, "NAME"] for form in game.forms + TABLE_FORMS):
        return played.player
    names = (player["name"] for player in game.state()["players"])
    return next((name for name in names if name_key(name) == name_key(words[0])), words[0])


def _one_line(text: str) -> str:
    """A file's name may hold anything, and none of it may end a comment."""
    return "".join(letter if letter.isprintable() or letter == "\N{ZERO WIDTH JOINER}" else " " for letter in text)
