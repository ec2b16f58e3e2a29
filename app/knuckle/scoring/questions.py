"""Decides what a reading means for the game: a throw to score, a decision that it implies, or a question."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, product
from math import prod

from knuckle_rules import Expectation
from knuckle_vision.reading import Contact, Piece, Reading, Reason, Status, Value

MOST_GUESSES = 4  # what fits under a thumb
MOST_ANSWERS = 10  # the ways to keep two of five dice
MOST_DOUBTS = 4  # the pieces whose other faces are tried


@dataclass(frozen=True)
class Score:
    move: str


@dataclass(frozen=True)
class Imply:
    """A decision that must have been made before this throw."""

    move: str


@dataclass(frozen=True)
class Question:
    text: str
    guesses: tuple[str, ...] = ()  # throws in notation, the likeliest first
    passing: bool = False  # it needs no answer: whatever comes next clears it
    decision_due: bool = False  # one of the game's own choices answers it


def as_move(values: Iterable[Value], contact: Contact | None = None) -> str:
    return " ".join(map(str, (*values, contact) if contact in (Contact.TOUCHING, Contact.PIGGYBACK) else values))


def weigh(reading: Reading, expected: Expectation) -> Score | Imply | Question:
    seen = reading.values
    if expected.count is not None and len(seen) > expected.count:
        return _too_many(reading, expected.count)
    lifted = _lifted(seen, expected)
    if not lifted:
        again = "both" if expected.count == 2 else f"all {expected.count}"
        return Question(f"Only {len(seen)} in the tray, so nothing is scored. Throw {again} again.", passing=True)
    doubt = _doubt(reading)
    if doubt is Reason.PLACED and reading.contact in (Contact.TOUCHING, Contact.PIGGYBACK):
        return Question("The pigs were set down together, so nothing is scored. Throw on.", passing=True)

    decisions = [choice.move for choice in expected.choices if not choice.blanks]
    if not expected.may_throw:
        if len(decisions) == 1:
            return Imply(decisions[0])
        return Question(f"A throw is waiting. What did {expected.player} do before it?", decision_due=True)
    if doubt:
        text = f"What was thrown? {doubt.explanation.capitalize()}."
        return Question(text, _guesses(reading, doubt, lifted))
    if len(lifted) > 1:
        return Question("Which dice were kept?", tuple(as_move((*kept, *seen)) for kept in lifted))
    if len(decisions) == 1 and not _holds_all((*lifted[0], *seen), expected.kept):
        return Imply(decisions[0])
    return Score(as_move((*lifted[0], *seen), reading.contact))


def only_moved(reading: Reading, expected: Expectation, last_throw: Sequence[str]) -> bool:
    """Whether a hand has merely put some of this turn's dice aside."""
    keeping = bool(expected.kept or expected.keepable)
    return keeping and reading.reason == Reason.PLACED and _holds_all(last_throw, reading.values)


def _holds_all(values: Iterable[Value], wanted: Iterable[Value]) -> bool:
    return Counter(map(str, wanted)) <= Counter(map(str, values))


def _lifted(seen: Sequence[Value], expected: Expectation) -> list[tuple[Value, ...]]:
    """Each set of kept pieces, out of view, that would make the throw whole."""
    if expected.count in (None, len(seen)):
        return [()]
    sets = combinations(expected.kept + expected.keepable, (expected.count or 0) - len(seen))
    return _distinct(lifted for lifted in sets if _holds_all((*lifted, *seen), expected.kept))


def _distinct(throws: Iterable[tuple[Value, ...]]) -> list[tuple[Value, ...]]:
    first: dict[tuple[str, ...], tuple[Value, ...]] = {}
    for values in throws:
        first.setdefault(tuple(sorted(map(str, values))), values)
    return list(first.values())


def _doubt(reading: Reading) -> Reason | None:
    """Why to ask, the count aside: only the game knows whether that is right."""
    if reading.status is Status.UNSURE and reading.reason != Reason.WRONG_COUNT:
        return Reason(reading.reason or Reason.LOW_CONFIDENCE)
    return next((piece.doubt for piece in reading.pieces if piece.doubt), None)


def _too_many(reading: Reading, count: int) -> Question:
    likeliest = sorted(reading.pieces, key=lambda piece: (piece.doubt is not None, -piece.confidence))
    throws = _distinct(islice(combinations([piece.value for piece in likeliest], count), MOST_ANSWERS))
    text = f"{len(likeliest)} in the tray, and this game takes {count}. Throw again, or tap what counts."
    return Question(text, tuple(map(as_move, throws[:MOST_GUESSES])), passing=True)


def _guesses(reading: Reading, doubt: Reason, lifted: Sequence[tuple[Value, ...]]) -> tuple[str, ...]:
    if doubt is Reason.CONTACT:
        contacts = dict.fromkeys((reading.contact or Contact.APART, *Contact))
        return tuple(as_move(reading.values, contact) for contact in contacts)
    faces = [tuple(reading.values)] if doubt is Reason.PLACED else _likeliest_faces(reading.pieces)
    throws = _distinct((*kept, *seen) for seen in faces for kept in lifted)
    return tuple(as_move(values, reading.contact) for values in throws[:MOST_ANSWERS])


def _likeliest_faces(pieces: Sequence[Piece]) -> list[tuple[Value, ...]]:
    shakiest = sorted(pieces, key=lambda piece: (piece.doubt is None, piece.confidence))[:MOST_DOUBTS]
    doubted = [piece for piece in shakiest if piece.doubt] or shakiest[:1]
    options = [piece.guesses if piece in doubted and piece.guesses else ((piece.value, 1.0),) for piece in pieces]
    ranked = sorted(product(*options), key=lambda throw: -prod(chance for _, chance in throw))
    return _distinct(tuple(value for value, _ in throw) for throw in ranked)[:MOST_GUESSES]
