"""Turns what the reader saw into a throw in notation, and back."""

from collections.abc import Iterable

from knuckle_rules.pieces import VALUES
from knuckle_vision.reading import Contact, Value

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
