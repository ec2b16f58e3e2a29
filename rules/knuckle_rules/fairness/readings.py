"""Tallies the JSON Lines of `knuckle replay --json` and `knuckle read --json`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from knuckle_rules.errors import UnreadableFile, listed, shown
from knuckle_rules.fairness.tally import Omission, Tally, known_kind
from knuckle_rules.pieces import CONTACTS
from knuckle_rules.textfile import numbered_lines

# A box whose sides all moved by less than this part of its width has stayed put, give or take the detector's jitter.
STILL = 0.1

_STATUSES = ("ok", "unsure", "empty", "error")
_REMEDY = "Expected the output of knuckle replay --json, a reading a line."


@dataclass(frozen=True)
class _Piece:
    kind: str
    face: str
    box: tuple[float, ...]  # empty when the reading gives none


@dataclass(frozen=True)
class _Reading:
    place: str  # for messages
    status: str
    pieces: tuple[_Piece, ...]
    in_contact: bool
    video: str | None  # None for a photo


def holds_readings(text: str) -> bool:
    return next((line.startswith(("{", "[")) for _, line in numbered_lines(text)), False)


def tally_readings(text: str, source: str, kind: str | None) -> Tally:
    """Without a `kind`, the readings must be of only one. A game's state among them is passed over."""
    readings = list(_readings(text, source))
    tally = Tally(_kind_among(readings, source, kind))
    before = None
    for reading in readings:
        if reading.status == "error":
            tally.left_out[Omission.ERROR] += 1
            continue
        thrown = _thrown(reading, before)
        faces = [piece.face for piece in thrown if piece.kind == tally.kind]
        if strange := [face for face in faces if face not in tally.faces]:
            raise UnreadableFile(f"{reading.place}: {shown(strange[0])} is not a face of a {tally.kind}. {_REMEDY}")
        tally.left_out[Omission.KEPT] += len(reading.pieces) - len(thrown)
        tally.left_out[Omission.OTHER_KIND] += len(thrown) - len(faces)
        tally.add(faces, unsure=reading.status == "unsure", in_contact=reading.in_contact)
        before = reading
    tally.may_repeat = tally.left_out[Omission.KEPT] > 0  # others may have been kept, and moved aside
    return tally


def _kind_among(readings: Sequence[_Reading], source: str, kind: str | None) -> str:
    kinds = sorted({piece.kind for reading in readings for piece in reading.pieces})
    if not kinds or kind in kinds:
        return kind or "d6"
    if kind is None and len(kinds) == 1:
        return known_kind(kinds[0])
    missing = f", and none of {kind}" if kind else ""
    raise UnreadableFile(f"{source} has readings of {listed(map(shown, kinds), 'and')}{missing}. Choose with --pieces.")


def _thrown(reading: _Reading, before: _Reading | None) -> Sequence[_Piece]:
    """The pieces that have moved since the video's last throw. If none has, a tower or a cup dropped them there."""
    if before is None or reading.video is None or reading.video != before.video:
        return reading.pieces
    moved = [piece for piece in reading.pieces if not any(_same_place(piece, old) for old in before.pieces)]
    return moved or reading.pieces


def _same_place(piece: _Piece, old: _Piece) -> bool:
    if not (piece.box and old.box) or piece.kind != old.kind:
        return False
    return all(
        abs(now - then) < STILL * (old.box[2] - old.box[0]) for now, then in zip(piece.box, old.box, strict=True)
    )


def _readings(text: str, source: str) -> Iterator[_Reading]:
    for number, line in numbered_lines(text):
        place = f"{source}, line {number}"
        try:
            row = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise UnreadableFile(f"{place}: {shown(line)} is not whole JSON. {_REMEDY}") from error
        if isinstance(row, dict) and "game" in row and "status" not in row and "moves" not in row:
            continue
        try:
            yield _reading(row, place)
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise UnreadableFile(f"{place}: {shown(line)} is not a reading. {_REMEDY}") from error


def _reading(row: Any, place: str) -> _Reading:
    if row["status"] not in _STATUSES:
        raise ValueError(row["status"])
    pieces = tuple(map(_piece, row["pieces"] if row["status"] == "ok" else row.get("pieces", ())))
    video = None if row.get("time_s") is None else str(row.get("file"))
    return _Reading(place, row["status"], pieces, row.get("contact") in CONTACTS, video)


def _piece(row: Any) -> _Piece:
    kind, face = str(row["kind"]).casefold(), str(row["value"]).casefold()
    if not row.get("box"):
        return _Piece(kind, face, ())
    left, top, right, bottom = map(float, row["box"])
    return _Piece(kind, face, (left, top, right, bottom))
