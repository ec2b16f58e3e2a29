"""Tallies typed moves, of any game or of none."""

import re
from dataclasses import dataclass
from functools import cache

from knuckle_rules.errors import IllegalMove, MalformedMove, RulesError, listed, shown, suggestion
from knuckle_rules.fairness.tally import Tally
from knuckle_rules.moves import Decision, Edit, Move, Throw
from knuckle_rules.notation import Grammar
from knuckle_rules.pieces import VALUES, Value
from knuckle_rules.registry import list_games
from knuckle_rules.textfile import numbered_lines

# The games that keep pieces between throws take at least this many.
LEAST_PIECES_TO_KEEP = 4
KINDS_MADE_FOR_KEEPING = ("poker", "tessera")

_UNSURE = re.compile(r"#\s*unsure\W*$", re.IGNORECASE)


@dataclass(frozen=True)
class _OneKind(Grammar):
    """Throws of any number of pieces, all of one kind."""

    def _value(self, word: str) -> Value:
        faces = {str(value): value for value in VALUES[self.pieces]}
        if word in faces:
            return faces[word]
        kinds = [kind for kind, values in VALUES.items() if word in map(str, values)]
        hint = f" For other pieces, give --pieces {listed(kinds)}." if kinds else ""
        near = "" if kinds else suggestion(word, (face for face in faces if len(face) > 2))
        raise MalformedMove(f"{shown(word)} is not a face of a {self.pieces}.{near} {self._expected()}{hint}")

    def _throw(self, words: list[str]) -> Throw:
        throw = super()._throw(words)
        if throw.contact and self.pieces != "pig":
            raise MalformedMove(f"Only pigs are {throw.contact}. For pigs, give --pieces pig.")
        return throw

    def _expected(self) -> str:
        return f"Expected a throw a line, of {listed(VALUES[self.pieces])}."


def is_marked_unsure(line: str) -> bool:
    """By the comment that `Game.notation` writes."""
    return _UNSURE.search(line) is not None


def tally_typed(text: str, source: str, kind: str) -> Tally:
    """Edits are carried out, and decisions passed over. Raises a `RulesError` that names the line."""
    forms = dict.fromkeys(form for game in list_games() for form in game.forms)
    parse = cache(_OneKind(kind, (), tuple(forms)).parse)
    moves: list[tuple[Move, bool]] = []
    for number, line in numbered_lines(text):
        try:
            parsed = parse(line)
            if isinstance(parsed, Edit):
                _edit(moves, parsed, is_marked_unsure(line))
            else:
                moves.append((parsed, is_marked_unsure(line)))
        except RulesError as error:
            raise type(error)(f"{source}, line {number}: {error}") from error

    tally = Tally(kind)
    throws = [(move, unsure) for move, unsure in moves if isinstance(move, Throw)]
    for throw, unsure in throws:
        tally.add_throw(throw, unsure=unsure)
    holds = any(isinstance(move, Decision) and move.verb == "hold" for move, _ in moves)
    many = any(len(throw.values) >= LEAST_PIECES_TO_KEEP for throw, _ in throws)
    tally.may_repeat = many and (holds or kind in KINDS_MADE_FOR_KEEPING)
    return tally


def _edit(moves: list[tuple[Move, bool]], edit: Edit, unsure: bool) -> None:
    last = len(moves) + (edit.verb == "insert")
    if not last:
        raise IllegalMove(f"There is no move to {edit.verb} yet. Expected a throw.")
    number = last if edit.number is None else edit.number
    if not 1 <= number <= last:
        raise IllegalMove(f"There is no move {number}. Expected a number from 1 to {last}.")
    moves[number - 1 : number - (edit.verb == "insert")] = [] if edit.move is None else [(edit.move, unsure)]
