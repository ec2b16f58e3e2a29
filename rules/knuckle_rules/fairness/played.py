"""Tallies the throws of a game, whose rules know which of them list kept pieces."""

from knuckle_rules.errors import RulesError
from knuckle_rules.fairness.tally import Omission, Tally, known_kind
from knuckle_rules.fairness.typed import is_marked_unsure
from knuckle_rules.game import Game
from knuckle_rules.moves import Throw
from knuckle_rules.notation import Grammar
from knuckle_rules.textfile import numbered_lines


def play_text(game: Game, text: str, source: str) -> None:
    for number, line in numbered_lines(text):
        try:
            game.play(line, unsure=is_marked_unsure(line))
        except RulesError as error:
            raise type(error)(f"{source}, line {number}: {error}") from error


def tally_game(game: Game, kind: str | None = None) -> Tally:
    """Only throws of all the pieces count. `kind` is what was thrown in place of the game's own.

    Raises `SetupError` for mixed pieces, or ones with no known shares.
    """
    expected = game.expects()
    tally, grammar = Tally(known_kind(kind or expected.pieces)), Grammar(expected.pieces, ())
    faces = set(tally.faces)
    for played in game.history:
        if not played.is_throw or not isinstance(throw := grammar.parse(played.move), Throw):
            continue
        if played.illegal:
            tally.left_out[Omission.NOT_SCORED] += 1
        elif played.is_rethrow:
            tally.left_out[Omission.RETHROW] += 1
        elif not faces.issuperset(map(str, throw.values)):
            tally.left_out[Omission.OTHER_KIND] += len(throw.values)
        else:
            tally.add_throw(throw, unsure=played.unsure)
    return tally
