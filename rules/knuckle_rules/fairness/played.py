"""Tallies the throws of a game, whose rules know which of them list kept pieces."""

from collections.abc import Iterable

from knuckle_rules.errors import RulesError
from knuckle_rules.fairness.tally import Omission, Tally, one_kind
from knuckle_rules.fairness.typed import Line, is_marked_unsure
from knuckle_rules.game import Game
from knuckle_rules.moves import Throw
from knuckle_rules.pieces import CONTACTS, Value, values_of


def play_lines(game: Game, lines: Iterable[Line], source: str) -> None:
    for number, line in lines:
        try:
            game.play(line, unsure=is_marked_unsure(line))
        except RulesError as error:
            raise type(error)(f"{source}, line {number}: {error}") from error


def tally_game(game: Game, kind: str | None = None, values: tuple[Value, ...] = ()) -> Tally:
    """Only throws of all the pieces count. `kind` is what was thrown in place of the game's own.

    Raises `SetupError` for mixed pieces, or ones whose faces are not known.
    """
    expected = game.expects()
    kind = one_kind(kind or expected.pieces)
    is_declared = kind == expected.pieces and expected.values != values_of(kind)
    tally = Tally(kind, values=values or (expected.values if is_declared else ()))
    faces = set(tally.faces)
    for played in game.history:
        if not played.is_throw:
            continue
        words = played.move.split()
        contact = words.pop() if words[-1] in CONTACTS else None
        if played.illegal:
            tally.left_out[Omission.NOT_SCORED] += 1
        elif played.is_rethrow:
            tally.left_out[Omission.RETHROW] += 1
        elif not faces.issuperset(words):
            tally.left_out[Omission.OTHER_KIND] += len(words)
        else:
            tally.add_throw(Throw(tuple(words), contact), unsure=played.unsure)
    return tally
