"""Decides which findings are pieces, and when to ask."""

import math
from collections.abc import Iterable, Sequence
from itertools import compress

import cv2
import numpy as np

from knuckle_models.runtime import Array
from knuckle_vision.examiner import Finding
from knuckle_vision.leaning import leaning
from knuckle_vision.reading import Piece, Reason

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


def sift(findings: Iterable[Finding]) -> tuple[list[Finding], bool]:
    """The findings that are pieces, from left to right, and whether one that was left out might be a piece too."""
    findings = list(findings)
    sure = [finding for finding in findings if finding.presence > SURE_PRESENCE]
    kept: list[Finding] = []
    in_doubt = False
    for finding in sorted(findings, key=lambda finding: -finding.presence):
        oddness = _oddness(finding, sure)
        presence, striking = (
            finding.presence - oddness,
            sure and not oddness and finding.sighting.score > STRIKING_SCORE,
        )
        if (presence > -DOUBTFUL_PRESENCE or striking) and not _repeats(finding, kept):
            if presence > 0:
                kept.append(finding)
            else:
                in_doubt = True
    return sorted(kept, key=lambda finding: tuple(finding.sighting.centre)), in_doubt


def _oddness(finding: Finding, sure: Sequence[Finding]) -> float:
    """What it counts against a finding, in log odds, that it is nothing like the size of the sure pieces."""
    ratio = min((abs(math.log(finding.sighting.diameter / other.sighting.diameter)) for other in sure), default=0)
    return ODDNESS * max(0, ratio - math.log(ALIKE_IN_SIZE))


def _repeats(finding: Finding, kept: Sequence[Finding]) -> bool:
    """Whether it is a kept piece again, a part of one, the halves of two, or a ring round one."""
    own = finding.sighting
    others = (other.sighting for other in kept if not own.crosses(other.sighting))
    near = [other for other in others if math.dist(own.centre, other.centre) < max(own.diameter, other.diameter)]
    for other in near:
        part = own.diameter < PART_SIZE * other.diameter and math.dist(own.centre, other.centre) < other.diameter / 2
        if (part and other.in_line(own.centre)) or _share_within(other.outline, own.outline) > SAME_SHARE:
            return True
    return sum(_share_within(own.outline, other.outline) for other in near) > SAME_SHARE


def _share_within(outline: Array, bounds: Array) -> float:
    hull, around = (cv2.convexHull(points.astype(np.float32)) for points in (outline, bounds))
    return float(cv2.intersectConvexConvex(hull, around)[0] / max(cv2.contourArea(hull), 1e-6))


def to_pieces(findings: Sequence[Finding], size_wh: tuple[int, int]) -> tuple[Piece, ...]:
    doubts = {finding: _doubt(finding, size_wh) for finding in findings}
    # The slant of a die that is hard to read is a guess.
    if dice := [one for one in findings if one.card.flat_topped and doubts[one] is None]:
        slants, centres = np.array([die.slant for die in dice]), np.array([die.sighting.centre for die in dice])
        suspicions = np.array([die.chance_of("cocked") for die in dice])
        doubts |= dict.fromkeys(compress(dice, leaning(slants, centres, size_wh, suspicions)), Reason.COCKED)
    return tuple(_to_piece(finding, doubts[finding], size_wh) for finding in findings)


def _to_piece(finding: Finding, doubt: Reason | None, size_wh: tuple[int, int]) -> Piece:
    outline = np.rint(finding.sighting.outline.clip(0, size_wh)).astype(int)
    (left, top), (right, bottom) = outline.min(0).tolist(), outline.max(0).tolist()
    guesses = tuple((finding.card.values[i], float(finding.values[i])) for i in np.argsort(-finding.values)[:GUESSES])
    value, confidence = guesses[0]
    points = tuple((x, y) for x, y in outline.tolist())
    return Piece(finding.card.name, value, confidence, (left, top, right, bottom), points, doubt, guesses)


def _doubt(finding: Finding, size_wh: tuple[int, int]) -> Reason | None:
    picture = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size_wh
    if _share_within(finding.sighting.outline, picture) < 1 - CUT_OFF_SHARE:
        return Reason.CUT_OFF
    if finding.chance_of("ok") < LEAST_OK * (1 - finding.chance_of("none")):
        return Reason.HIDDEN if finding.chance_of("hidden") > finding.chance_of("cocked") else Reason.COCKED
    if finding.sighting.diameter < SMALLEST_DIAMETER_PX:
        return Reason.TOO_SMALL
    if finding.values.max() < finding.card.sure_from or finding.presence < DOUBTFUL_PRESENCE:
        return Reason.LOW_CONFIDENCE
    return None


def first_reason(doubts: Sequence[Reason | None]) -> Reason | None:
    return next((reason for reason in Reason if reason in doubts), None)
