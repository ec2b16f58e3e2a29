"""The one step from a reading to the game's next move or a question. It changes nothing.

The table and a replay both call `step`, play what it gives, and call it again after an `Imply`. They differ only in
who answers a `Question`: the players, or `best_guess`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice, product
from math import prod

from knuckle.scoring.keeping import Keeping, distinct, holds_all
from knuckle.scoring.throws import IN_CONTACT, as_move
from knuckle_rules import Expectation, Game, MalformedMove
from knuckle_vision.reading import Contact, Piece, Reading, Reason, Status, Value

MOST_GUESSES = 4  # what fits under a thumb
MOST_ANSWERS = 10  # the ways to keep two of five dice
MOST_DOUBTS = 4  # the pieces whose other faces are tried
FACE_DOUBTS = Reason.LOW_CONFIDENCE, Reason.COCKED, Reason.TOO_SMALL  # these leave the number of pieces certain


@dataclass(frozen=True)
class Score:
    move: str


@dataclass(frozen=True)
class Imply:
    """A decision that must have been made before this throw."""

    move: str


@dataclass(frozen=True)
class SetAside:
    """No throw: a hand has only moved some of this turn's dice."""


@dataclass(frozen=True)
class Question:
    text: str
    guesses: tuple[str, ...] = ()  # throws in notation, the likeliest first
    passing: bool = False  # it needs no answer: whatever comes next clears it
    decision_due: bool = False  # one of the game's own choices answers it
    reason: Reason | None = None
    fault: str | None = None  # why it is most likely no throw of this game
    decisions: tuple[str, ...] = ()  # the choices that fit what was seen, where that rules out others


def step(reading: Reading, game: Game) -> Score | Imply | SetAside | Question:
    expected = game.expects()
    reading = _without_spares(reading, expected)
    seen, doubt, keeping = reading.values, _doubt(reading, expected), Keeping(reading, expected, _last_throw(game))
    if doubt is Reason.PLACED and keeping.only_moved:
        return SetAside()
    miscount = f"{len(seen)} in view, and {game.name} takes {expected.count}"
    if expected.count is not None and len(seen) > expected.count:
        question = _too_many(reading, expected.count, miscount)
        return question if question.fault or expected.may_throw else _decision_first(expected)
    lifted = keeping.lifted()
    if not lifted:
        again = "both" if expected.count == 2 else f"all {expected.count}"
        text = f"Only {len(seen)} in the tray, so nothing is scored. Throw {again} again."
        return Question(text, passing=True, reason=Reason.WRONG_COUNT, fault=miscount)
    if doubt is Reason.PLACED and reading.contact in IN_CONTACT:
        text = "The pigs were set down together, so nothing is scored. Throw on."
        return Question(text, passing=True, reason=doubt, fault="the pigs were set down together, not thrown")
    likeliest = as_move((*lifted[0], *seen), reading.contact)
    try:
        game.normalize(likeliest)  # faces of another game imply no decision
    except MalformedMove as error:
        return Question(f"What was thrown? {error}", fault=str(error))

    if doubt is Reason.MOVED:
        text = f"Was that a throw? {doubt.explanation.capitalize()}."
        return Question(text, (likeliest,), reason=doubt, fault="the pieces seem only to have been moved")
    if not expected.may_throw:
        is_keep_due = any(choice.keeps for choice in expected.choices)
        return _keep_first(reading, keeping, game, doubt) if is_keep_due else _decision_first(expected)
    if keeping.all_thrown and not doubt and (verdict := _turn_ended(game, likeliest)):
        return verdict
    if doubt:
        text = f"What was thrown? {doubt.explanation.capitalize()}."
        return Question(text, _guesses(reading, doubt, lifted), reason=doubt)
    if len(lifted) > 1:
        guesses = tuple(as_move((*kept, *seen)) for kept in lifted)
        return Question("Which dice were kept?", guesses, reason=Reason.WRONG_COUNT)
    if decision := implied(likeliest, expected):
        return Imply(decision)
    if keeping.contradicts_game:
        text = "What was thrown? The dice that were left lying are not the ones that were due to be."
        return Question(text, (likeliest,), reason=Reason.WRONG_COUNT)
    return Score(likeliest)


def implied(throw: str, expected: Expectation) -> str | None:
    """The game's only decision, if this throw lacks the kept pieces and so must be the next player's."""
    decisions = plain_decisions(expected)
    return decisions[0] if len(decisions) == 1 and not holds_all(throw.split(), expected.kept) else None


def best_guess(question: Question, game: Game) -> str | None:
    """The likeliest answer, or None if that is "it doesn't count"."""
    if not question.decision_due:
        return None if question.fault else question.guesses[0]
    advice, decisions = game.advice(), question.decisions or plain_decisions(game.expects())
    is_advised = advice and advice.move and (advice.move in decisions or not question.decisions)
    return advice.move if advice and is_advised else next(iter(decisions), None)


def plain_decisions(expected: Expectation) -> list[str]:
    """The legal decisions that need nothing filled in. Bets and calls are never implied."""
    return [choice.move for choice in expected.choices if not choice.blanks]


def count_in_view(expected: Expectation) -> int | None:
    """How many pieces the camera should see. Kept ones may have been lifted out, and then any number can be right."""
    return None if expected.kept or expected.keepable or len(expected.counts) > 1 else expected.count


def _decision_first(expected: Expectation) -> Imply | Question:
    if len(decisions := plain_decisions(expected)) == 1:
        return Imply(decisions[0])
    return Question(f"A throw is waiting. What did {expected.player} do before it?", decision_due=True)


def _keep_first(reading: Reading, keeping: Keeping, game: Game, doubt: Reason | None) -> Imply | Question:
    """The throw shows what was kept before it. If nothing was, and the player could bank, they did."""
    expected, (fitting, is_certain) = game.expects(), keeping.choices()
    moves = [choice.move for choice in fitting]
    if not fitting and expected.may_bank and len(reading.pieces) == expected.count and not keeping.some_kept:
        moves, is_certain = [str(game.banking_move)], True
    if is_certain and (doubt is None or (doubt in FACE_DOUBTS and any(piece.doubt for piece in reading.pieces))):
        return Imply(moves[0])
    return Question(f"Which dice did {expected.player} keep?", decision_due=True, decisions=tuple(moves))


def _turn_ended(game: Game, throw: str) -> Imply | Question | None:
    """Every piece was thrown in the middle of a turn, which may mean that the next player has begun."""
    expected = game.expects()
    if expected.kept and expected.may_bank:
        return Imply(str(game.banking_move))
    if expected.keepable and (advice := game.advice()) and advice.move:  # nobody throws such a hand away
        text = f"All the dice were thrown. What did {expected.player} do first, or was this their own throw?"
        return Question(text, (throw,), decision_due=True)
    return None


def _without_spares(reading: Reading, expected: Expectation) -> Reading:
    """Where nothing is kept and the thrown pieces make a whole throw, any others are just lying in the tray."""
    thrown = tuple(piece for piece in reading.pieces if not piece.kept)
    is_whole = len(thrown) in expected.counts and not (expected.kept or expected.keepable)
    return replace(reading, pieces=thrown) if is_whole else reading


def _last_throw(game: Game) -> list[str]:
    return next((move.move.split() for move in reversed(game.history) if move.is_throw and not move.illegal), [])


def _doubt(reading: Reading, expected: Expectation) -> Reason | None:
    """Why to ask. Where the game has a count, it alone knows whether the reading's is right."""
    if reading.status is not Status.UNSURE:
        return None
    if reading.reason == Reason.WRONG_COUNT and expected.count is not None:
        return next((piece.doubt for piece in reading.pieces if piece.doubt), None)
    return Reason(reading.reason or Reason.LOW_CONFIDENCE)


def _too_many(reading: Reading, count: int, miscount: str) -> Question:
    """If the extra pieces are just the doubtful ones, the others are most likely the throw."""
    likeliest = sorted(reading.pieces, key=lambda piece: (piece.doubt is not None, -piece.confidence))
    throws = distinct(islice(combinations([piece.value for piece in likeliest], count), MOST_ANSWERS))
    guesses = tuple(as_move(values, reading.contact) for values in throws[:MOST_GUESSES])
    fault = None if sum(piece.doubt is None for piece in likeliest) == count else miscount
    text = f"{len(likeliest)} in the tray, and this game takes {count}. Throw again, or tap what counts."
    return Question(text, guesses, passing=True, reason=Reason.WRONG_COUNT, fault=fault)


def _guesses(reading: Reading, doubt: Reason, lifted: Sequence[tuple[Value, ...]]) -> tuple[str, ...]:
    if doubt is Reason.CONTACT:
        contacts = dict.fromkeys((reading.contact or Contact.APART, *Contact))
        return tuple(as_move(reading.values, contact) for contact in contacts)
    faces = [tuple(reading.values)] if doubt is Reason.PLACED else _likeliest_faces(reading.pieces)
    throws = distinct((*kept, *seen) for seen in faces for kept in lifted)
    return tuple(as_move(values, reading.contact) for values in throws[:MOST_ANSWERS])


def _likeliest_faces(pieces: Sequence[Piece]) -> list[tuple[Value, ...]]:
    shakiest = sorted(pieces, key=lambda piece: (piece.doubt is None, piece.confidence))[:MOST_DOUBTS]
    doubted = [piece for piece in shakiest if piece.doubt] or shakiest[:1]
    options = [piece.guesses if piece in doubted and piece.guesses else ((piece.value, 1.0),) for piece in pieces]
    ranked = sorted(product(*options), key=lambda throw: -prod(chance for _, chance in throw))
    return distinct(tuple(value for value, _ in throw) for throw in ranked)[:MOST_GUESSES]
