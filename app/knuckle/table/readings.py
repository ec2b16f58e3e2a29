"""Readings as they are stored, and as they are once the players have had their say."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from knuckle.scoring.throws import split_throw, value_of
from knuckle_vision.reading import Contact, Piece, Reading, Reason, Status


def to_text(reading: Reading) -> str:
    return json.dumps(asdict(reading))


def from_text(text: str) -> Reading:
    row = json.loads(text)
    reason, contact = row["reason"] and Reason(row["reason"]), row["contact"] and Contact(row["contact"])
    pieces, taken = tuple(map(_piece, row["pieces"])), tuple(map(tuple, row.get("taken", ())))
    return Reading(Status(row["status"]), pieces, reason, contact, row["file"], row["time_s"], taken=taken)


def scaled(reading: Reading, scale: float) -> Reading:
    """The reading in the pixels of a picture that has been resized by `scale`."""
    return replace(reading, pieces=tuple(_scaled(piece, scale) for piece in reading.pieces))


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


def _piece(row: Mapping[str, Any]) -> Piece:
    outline, guesses = (tuple((first, second) for first, second in row[key]) for key in ("outline", "guesses"))
    doubt = row["doubt"] and Reason(row["doubt"])
    piece = Piece(row["kind"], row["value"], row["confidence"], tuple(row["box"]), outline, doubt, guesses)
    return replace(piece, kept=row.get("kept"), colour=row.get("colour"))


def _scaled(piece: Piece, scale: float) -> Piece:
    left, top, right, bottom = (round(side * scale) for side in piece.box)
    outline = tuple((round(x * scale), round(y * scale)) for x, y in piece.outline)
    return replace(piece, box=(left, top, right, bottom), outline=outline)
