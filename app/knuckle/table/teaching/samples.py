"""Cuts the samples that the table learns from: out of stored throws, and of pieces that are shown to the camera."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from knuckle.scoring.throws import IN_CONTACT, split_throw
from knuckle.table.teaching.matching import match_values
from knuckle_models.classifier import STATES
from knuckle_models.packs.samples import Sample
from knuckle_models.runtime import Array
from knuckle_vision.detection import Detection
from knuckle_vision.reading import Piece, Reading, Reason
from knuckle_vision.still.judging import sift
from knuckle_vision.still.reader import Reader
from knuckle_vision.still.samples import cut_sample

SHOWN_SCORE = 0.5  # the segmenter's, from which a thing is taken for a shown piece whatever the classifier says
_FLAT = np.array([{"ok": 0.5, "none": 0.5}.get(state, 0.0) for state in STATES])


def samples_of(jpeg: bytes, reading: Reading, answer: str | None, kind: str, picture: str) -> Iterator[Sample]:
    """The pieces of one kind, as the players gave them in `answer`, or without one, as they were read.

    Pigs that touch teach nothing, since their poses do not score and nobody checks them.
    """
    words, contact = split_throw(answer, kind) if answer else ([*map(str, reading.values)], reading.contact)
    bgr = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    if bgr is None or contact in IN_CONTACT:
        return
    for piece, word in match_values(reading.pieces, words).items():
        is_repeat = piece.kept and piece.doubt is None and word == str(piece.value)  # of the throw before
        if piece.kind == kind and piece.doubt is not Reason.CUT_OFF and not is_repeat:
            yield cut_sample(bgr, _detection(piece), word, picture, confirmed=answer is not None)


def _detection(piece: Piece) -> Detection:
    return Detection.of(1, np.array(piece.outline, float))


def shown_pieces(reader: Reader, bgr: Array, area: Array | None, count: int | None) -> list[Detection]:
    """What the reader takes for pieces and, up to `count`, what only has their shape, as a die with symbols may."""
    candidates = reader.examiner.examine(bgr, reader.find(bgr, area, thorough=True)[0])
    known = sift(candidates)[0]
    strange = [one for one in candidates if one not in known and one.detection.score >= SHOWN_SCORE]
    kept = sift([*known, *(replace(one, states=_FLAT, values=np.ones(1)) for one in strange)])[0]
    kept.sort(key=lambda one: (one not in known, -one.presence))
    return [one.detection for one in kept[: count and max(count, len(known))]]
