"""Decides which candidates are pieces, and when to ask."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from knuckle_models.runtime import Array
from knuckle_vision.reading import Piece, Reason
from knuckle_vision.still.examiner import Candidate
from knuckle_vision.still.tilt import Agreement, Seen, agree

DOUBTFUL_PRESENCE = 1.5  # log odds this near to even, on either side, are worth a question
FAINT_PRESENCE = -3.0  # and so are those down to this, if no count would show that a piece is missing
SURE_PRESENCE = 5.0
ALIKE_IN_SIZE, ODDNESS = 1.4, 8.0  # a piece twice the size of the others must then be 17 times as convincing
MINIATURE = 0.5
SMALLEST_DIAMETER_PX = 19  # a die about 15 px wide, whose pips are two pixels
CUT_OFF_SHARE = 0.12  # of the outline's area; less than this is a side face or a corner
SAME_SHARE = 0.72  # of an outline's area; in a block seen at a slant, a die's neighbours cover less than this
OVERLAP_ODDS = 5.0  # what it would count against a candidate to lie wholly on likelier ones; a shadow lies half on one
LEAST_OK = 0.35  # the chance that a piece lies flat and in view; under a half, as training makes cocked ones common
COUNT_ODDS = 3.0  # what an expected count adds to the presence of as many candidates, and takes from the rest
LEAST_COCKED, COCKED_FROM = 0.003, 0.2  # chances: what any crop leaves open, and what is worth a question
LEAST_PROPPED = 0.02  # what a pig's or bone's crop leaves open, since it can stop between two poses, propped on an ear
MOST_COCKED = 0.5  # by one crop, which cannot tell a tipped piece from a tilted camera
GUESSES = 3


def sift(candidates: Iterable[Candidate], count: int | None = None) -> tuple[list[Candidate], bool]:
    """The candidates that are pieces, from left to right, and whether one that was left out might be a piece too."""
    candidates = list(candidates)
    least_px = {kind: least_diameter(kind, candidates) for kind in {one.card.name for one in candidates}}
    candidates = [one for one in candidates if one.detection.diameter >= least_px[one.card.name]]
    sure = [candidate for candidate in candidates if candidate.presence > SURE_PRESENCE]
    kept: list[Candidate] = []
    in_doubt, faintest = False, FAINT_PRESENCE if count is None else -DOUBTFUL_PRESENCE
    for candidate in sorted(candidates, key=lambda candidate: -candidate.presence):
        presence = candidate.presence - _oddness(candidate, sure)
        if count is not None:
            presence += COUNT_ODDS if len(kept) < count else -COUNT_ODDS
        if presence > faintest and (overlap := _overlap(candidate, kept)) < SAME_SHARE:
            presence -= OVERLAP_ODDS * overlap * (1 - candidate.chance_of("hidden"))
            if presence > 0:
                kept.append(candidate)
            elif presence > faintest:
                in_doubt = True
    return sorted(kept, key=lambda candidate: tuple(candidate.detection.centre)), in_doubt


def least_diameter(kind: str, candidates: Sequence[Candidate]) -> float:
    """Dice come in mixed sizes, but a pig of half the size of a sure one is printed on the score card."""
    sure = (one for one in candidates if one.card.name == kind and one.card.posed and one.presence > SURE_PRESENCE)
    return max((one.detection.diameter * MINIATURE for one in sure), default=0.0)


def _oddness(candidate: Candidate, sure: Sequence[Candidate]) -> float:
    """What it counts against a candidate, in log odds, that it is nothing like the size of the sure pieces."""
    ratio = min((abs(math.log(candidate.detection.diameter / other.detection.diameter)) for other in sure), default=0)
    return ODDNESS * max(0, ratio - math.log(ALIKE_IN_SIZE))


def _overlap(candidate: Candidate, kept: Sequence[Candidate]) -> float:
    """The share of it that lies on kept pieces, or 1 if it is a ring round one."""
    own = candidate.detection
    others = (other.detection for other in kept if not own.crosses(other.detection))
    near = [other for other in others if math.dist(own.centre, other.centre) < max(own.diameter, other.diameter)]
    if any(share_within(other.outline, own.outline) > SAME_SHARE for other in near):
        return 1.0
    return sum(share_within(own.outline, other.outline) for other in near)


def share_within(outline: Array, bounds: Array) -> float:
    """Of one outline's area, the share that lies within another."""
    corner, scale = outline.min(0), 48 / max(float(np.ptp(outline, axis=0).max()), 1e-6)
    own, other = (
        cv2.fillPoly(np.zeros((49, 49), np.uint8), [np.rint((points - corner) * scale).astype(np.int32)], 1)
        for points in (outline, bounds)
    )
    return cv2.countNonZero(cv2.bitwise_and(own, other)) / cv2.countNonZero(own)


def agreement(
    candidates: Sequence[Candidate], size_wh: tuple[int, int], up: Array | None = None
) -> tuple[list[Candidate], Agreement | None]:
    """The candidates that show which way is up, and what they say together."""
    telling = [one for one in candidates if one.ups is not None or (one.card.flat_topped and _legible(one, size_wh))]
    return telling, agree([*map(_seen, telling)], size_wh, up) if telling else None


def _legible(die: Candidate, size_wh: tuple[int, int]) -> bool:
    """The slant of a die that is hard to read is a guess."""
    return _doubt(die, size_wh, True) is None


def _seen(candidate: Candidate) -> Seen:
    values, ups = candidate.votes.prior if candidate.votes else candidate.values, candidate.ups
    if ups is None:
        values, ups = np.ones(1), np.array([[*candidate.slant, math.sqrt(max(1 - (candidate.slant**2).sum(), 0))]])
    least = LEAST_COCKED if candidate.ups is None else LEAST_PROPPED
    cocked = min(max(candidate.chance_of("cocked"), least), MOST_COCKED)
    return Seen(candidate.detection.centre, values, ups, candidate.card.up_spread, cocked)


def to_pieces(
    candidates: Sequence[Candidate], size_wh: tuple[int, int], up: Array | None = None, counted: bool = False
) -> tuple[Piece, ...]:
    """`up` is the table's, if it is known. `counted` says that there are as many candidates as were expected."""
    judged = {candidate: (candidate, False) for candidate in candidates}
    telling, agreed = agreement(candidates, size_wh, up)
    if agreed is not None:
        for one, values, cocked in zip(telling, agreed.values, agreed.cocked, strict=True):
            judged[one] = _on_the_table(one, values, cocked)
    return tuple(
        _to_piece(one, _doubt(one, size_wh, counted) or (Reason.COCKED if cocked else None), size_wh)
        for one, cocked in judged.values()
    )


def _on_the_table(candidate: Candidate, values: Array, cocked: float) -> tuple[Candidate, bool]:
    """With the chances that the table's tilt gives it, and whether it seems cocked. Taught examples vote on both."""
    votes = candidate.votes
    if candidate.ups is None:  # the slant of a face that the classifier does not know is a guess
        return candidate, cocked / (1 + votes.piece + votes.flat if votes else 1) > COCKED_FROM
    if votes:
        values, cocked = votes.revise(values), cocked / (1 + votes.values.sum())
    return replace(candidate, values=values), cocked > COCKED_FROM


def _to_piece(candidate: Candidate, doubt: Reason | None, size_wh: tuple[int, int]) -> Piece:
    outline = np.rint(candidate.detection.outline.clip(0, size_wh)).astype(int)
    (left, top), (right, bottom) = outline.min(0).tolist(), outline.max(0).tolist()
    guesses = tuple(
        (candidate.card.values[i], float(candidate.values[i])) for i in np.argsort(-candidate.values)[:GUESSES]
    )
    value, confidence = guesses[0]
    points = tuple((x, y) for x, y in outline.tolist())
    return Piece(candidate.card.name, value, confidence, (left, top, right, bottom), points, doubt, guesses)


def _doubt(candidate: Candidate, size_wh: tuple[int, int], counted: bool) -> Reason | None:
    outline, picture = candidate.detection.outline, np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size_wh
    if ((outline < 0) | (outline > size_wh)).any() and share_within(outline, picture) < 1 - CUT_OFF_SHARE:
        return Reason.CUT_OFF
    if candidate.in_view < LEAST_OK * (1 - candidate.chance_of("none")):
        return Reason.HIDDEN if candidate.chance_of("hidden") > candidate.chance_of("cocked") else Reason.COCKED
    if candidate.detection.diameter < SMALLEST_DIAMETER_PX:
        return Reason.TOO_SMALL
    if (
        candidate.values.max() < candidate.card.sure_from
        or candidate.presence + COUNT_ODDS * counted < DOUBTFUL_PRESENCE
    ):
        return Reason.LOW_CONFIDENCE
    return None


def first_reason(doubts: Sequence[Reason | None]) -> Reason | None:
    return next((reason for reason in Reason if reason in doubts), None)
