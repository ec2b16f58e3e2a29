"""Decides which candidates are pieces, and when to ask."""

import math
from collections.abc import Iterable, Sequence
from itertools import compress

import cv2
import numpy as np

from knuckle_models.runtime import Array
from knuckle_vision.reading import Piece, Reason
from knuckle_vision.still.examiner import Candidate
from knuckle_vision.still.leaning import leaning

DOUBTFUL_PRESENCE = 1.5  # log odds this near to even, on either side, are worth a question
SURE_PRESENCE = 5.0
ALIKE_IN_SIZE, ODDNESS = 1.4, 8.0  # a piece twice the size of the others must then be 17 times as convincing
SMALLEST_DIAMETER_PX = 19  # a die about 15 px wide, whose pips are two pixels
CUT_OFF_SHARE = 0.12  # of the outline's area; less than this is a side face or a corner
SAME_SHARE = 0.72  # of an outline's area; in a block seen at a slant, a die's neighbours cover less than this
PART_SIZE = 0.68  # of a piece's diameter; anything smaller within its circle is a head, a ham or a pip
STRIKING_SCORE = 0.65  # a thing that the segmenter likes this much, of the pieces' own size, is worth a question
LEAST_OK = 0.45  # the chance that a piece lies flat and in view; under a half, as training makes cocked ones common
GUESSES = 3


def sift(candidates: Iterable[Candidate]) -> tuple[list[Candidate], bool]:
    """The candidates that are pieces, from left to right, and whether one that was left out might be a piece too."""
    candidates = list(candidates)
    sure = [candidate for candidate in candidates if candidate.presence > SURE_PRESENCE]
    kept: list[Candidate] = []
    in_doubt = False
    for candidate in sorted(candidates, key=lambda candidate: -candidate.presence):
        oddness = _oddness(candidate, sure)
        presence, striking = (
            candidate.presence - oddness,
            sure and not oddness and candidate.detection.score > STRIKING_SCORE,
        )
        if (presence > -DOUBTFUL_PRESENCE or striking) and not _repeats(candidate, kept):
            if presence > 0:
                kept.append(candidate)
            else:
                in_doubt = True
    return sorted(kept, key=lambda candidate: tuple(candidate.detection.centre)), in_doubt


def _oddness(candidate: Candidate, sure: Sequence[Candidate]) -> float:
    """What it counts against a candidate, in log odds, that it is nothing like the size of the sure pieces."""
    ratio = min((abs(math.log(candidate.detection.diameter / other.detection.diameter)) for other in sure), default=0)
    return ODDNESS * max(0, ratio - math.log(ALIKE_IN_SIZE))


def _repeats(candidate: Candidate, kept: Sequence[Candidate]) -> bool:
    """Whether it is a kept piece again, a part of one, the halves of two, or a ring round one."""
    own = candidate.detection
    others = (other.detection for other in kept if not own.crosses(other.detection))
    near = [other for other in others if math.dist(own.centre, other.centre) < max(own.diameter, other.diameter)]
    for other in near:
        part = own.diameter < PART_SIZE * other.diameter and math.dist(own.centre, other.centre) < other.diameter / 2
        if (part and other.in_line(own.centre)) or _share_within(other.outline, own.outline) > SAME_SHARE:
            return True
    return sum(_share_within(own.outline, other.outline) for other in near) > SAME_SHARE


def _share_within(outline: Array, bounds: Array) -> float:
    hull, around = (cv2.convexHull(points.astype(np.float32)) for points in (outline, bounds))
    return float(cv2.intersectConvexConvex(hull, around)[0] / max(cv2.contourArea(hull), 1e-6))


def to_pieces(candidates: Sequence[Candidate], size_wh: tuple[int, int]) -> tuple[Piece, ...]:
    doubts = {candidate: _doubt(candidate, size_wh) for candidate in candidates}
    # The slant of a die that is hard to read is a guess.
    if dice := [one for one in candidates if one.card.flat_topped and doubts[one] is None]:
        slants, centres = np.array([die.slant for die in dice]), np.array([die.detection.centre for die in dice])
        suspicions = np.array([die.chance_of("cocked") for die in dice])
        doubts |= dict.fromkeys(compress(dice, leaning(slants, centres, size_wh, suspicions)), Reason.COCKED)
    return tuple(_to_piece(candidate, doubts[candidate], size_wh) for candidate in candidates)


def _to_piece(candidate: Candidate, doubt: Reason | None, size_wh: tuple[int, int]) -> Piece:
    outline = np.rint(candidate.detection.outline.clip(0, size_wh)).astype(int)
    (left, top), (right, bottom) = outline.min(0).tolist(), outline.max(0).tolist()
    guesses = tuple(
        (candidate.card.values[i], float(candidate.values[i])) for i in np.argsort(-candidate.values)[:GUESSES]
    )
    value, confidence = guesses[0]
    points = tuple((x, y) for x, y in outline.tolist())
    return Piece(candidate.card.name, value, confidence, (left, top, right, bottom), points, doubt, guesses)


def _doubt(candidate: Candidate, size_wh: tuple[int, int]) -> Reason | None:
    picture = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size_wh
    if _share_within(candidate.detection.outline, picture) < 1 - CUT_OFF_SHARE:
        return Reason.CUT_OFF
    if candidate.chance_of("ok") < LEAST_OK * (1 - candidate.chance_of("none")):
        return Reason.HIDDEN if candidate.chance_of("hidden") > candidate.chance_of("cocked") else Reason.COCKED
    if candidate.detection.diameter < SMALLEST_DIAMETER_PX:
        return Reason.TOO_SMALL
    if candidate.values.max() < candidate.card.sure_from or candidate.presence < DOUBTFUL_PRESENCE:
        return Reason.LOW_CONFIDENCE
    return None


def first_reason(doubts: Sequence[Reason | None]) -> Reason | None:
    return next((reason for reason in Reason if reason in doubts), None)
