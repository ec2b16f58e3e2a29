"""Turns what the reader saw into a throw in notation, and back."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from knuckle_rules.pieces import VALUES
from knuckle_vision.reading import Contact, Reading, Reason, Status, Value

IN_CONTACT = Contact.TOUCHING, Contact.PIGGYBACK


def as_move(values: Iterable[Value], contact: Contact | None = None) -> str:
    return " ".join(map(str, (*values, contact) if contact in IN_CONTACT else values))


def split_throw(move: str, kinds: str) -> tuple[list[str], Contact | None]:
    """The words for the faces of a throw, and its contact."""
    words = move.split()
    contact = Contact(words.pop()) if words[-1] in tuple(Contact) else None
    return words, contact or (Contact.APART if kinds == "pig" else None)


def value_of(word: str, kinds: str) -> Value:
    """A face as its kind has it: a poker die's nine is a card, and a d6's six a number."""
    faces = {str(value): value for kind in kinds.split(",") for value in VALUES.get(kind, ())}
    return faces.get(word, int(word) if word.isdecimal() else word)


def as_answered(reading: Reading, move: str) -> Reading | None:
    """The reading with the values of `move`, or None if the move lists another number of pieces.

    Players give values in any order. The pieces that were read most surely keep theirs, and the others take what
    is left, by their guesses. If that leaves a choice of which is which, the result is unsure.
    """
    words, contact = split_throw(move, reading.pieces[0].kind)
    if len(words) != len(reading.pieces):
        return None
    left, misread, given = Counter(words), [], {}
    for piece in sorted(reading.pieces, key=lambda piece: (piece.doubt is not None, -piece.confidence)):
        if left[str(piece.value)]:
            left[str(piece.value)] -= 1
            given[piece] = replace(piece, confidence=1.0, doubt=None, guesses=())
        else:
            misread.append(piece)
    doubt = Reason.LOW_CONFIDENCE if len(+left) > 1 else None
    for piece in misread:
        chances = {str(value): chance for value, chance in piece.guesses}
        word = max(+left, key=lambda word: chances.get(word, 0.0))
        left[word] -= 1
        value = value_of(word, piece.kind)
        given[piece] = replace(piece, value=value, confidence=0.5 if doubt else 1.0, doubt=doubt, guesses=())
    pieces = tuple(given[piece] for piece in reading.pieces)
    return Reading(Status.UNSURE if doubt else Status.OK, pieces, doubt, contact, time_s=reading.time_s)


def as_settled(reading: Reading, move: str) -> Reading | None:
    """`as_answered` for scoring, where it does not matter which piece has which value."""
    answered = as_answered(reading, move)
    return answered and replace(
        reading, status=Status.OK, reason=None, pieces=answered.pieces, contact=answered.contact
    )
