"""Finds pieces of any size, by running the segmenter at the scales that a picture needs."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from knuckle_models.runtime import Array
from knuckle_models.segmenter import STRIDE, Segmenter
from knuckle_vision.hands import Hands
from knuckle_vision.slender import BULK_SHARE, SPAN_SHARE, long_axis, main_direction, straightened

FIRST_PASS_PIXELS = 448 * 252  # what a Pi can afford on every look
LEAST_SCORE = 0.15  # low, since the classifier has the last word
# Diameters in the segmenter's input. It is at its best in the middle, and blind outside 7 to 100.
SMALL_PX, BEST_PX, LARGE_PX, TOO_LARGE_PX = 17, 30, 42, 105
FAINT_PX = 13  # at this size it overlooks some pieces
SURE_SCORE = 0.75
COARSE_STEPS, FINER_STEP = (2.35, 4.7), 4  # between the scales of its passes
THOROUGH_SCALE = 0.3  # a die 20 px wide still shows
TILE_PX, TILE_OVERLAP_PX = 896, 64
MOST_CLOSER_LOOKS = 40
PARALLEL_DEG = 20  # two looks at one slender piece agree on its direction to within this
GUESS_TRUST = 0.3  # of its score; trusted fully, a lengthened outline makes sticks of the stripes in a cloth
IN_LINE = 0.06  # of a slender piece's length; the middle of one that lies beside it is twice as far aside


@dataclass(frozen=True, eq=False)
class Sighting:
    """Something that may be a piece, in the picture's own pixels."""

    score: float
    outline: Array
    centre: Array
    diameter: float

    @classmethod
    def of(cls, score: float, outline: Array) -> "Sighting":
        centre, radius = cv2.minEnclosingCircle(outline.astype(np.float32))
        return cls(float(score), outline, np.array(centre), radius * 2)

    def shifted(self, step: Array) -> "Sighting":
        return Sighting(self.score, self.outline + step, self.centre + step, self.diameter)

    def lengthened(self, growth: float, step: float) -> "Sighting":
        """Stretched along its main direction, and moved that way by a share of its length. It is then only a guess."""
        direction = main_direction(self.outline)
        along = (self.outline - self.centre) @ direction
        outline = self.outline + np.outer(along * growth + step * self.diameter, direction)
        return Sighting.of(self.score * GUESS_TRUST, outline)

    @cached_property
    def axis(self) -> Array | None:
        """The direction in which it runs, if it is slender."""
        return long_axis(self.outline)

    @property
    def bulk(self) -> float:
        """The diameter of a round piece that would need as close a look."""
        return self.diameter if self.axis is None else self.diameter * BULK_SHARE

    @property
    def span(self) -> float:
        """The diameter of a round piece that would need as wide a look."""
        return self.diameter if self.axis is None else self.diameter * SPAN_SHARE

    def crosses(self, other: "Sighting") -> bool:
        """Whether both are slender, and they run in different directions."""
        if self.axis is None or other.axis is None:
            return False
        return bool(abs(self.axis @ other.axis) < math.cos(math.radians(PARALLEL_DEG)))

    def in_line(self, point: Array) -> bool:
        """Whether a point lies on the line through a slender sighting. A round one has lines in all directions."""
        return self.axis is None or bool(
            abs((point - self.centre) @ (self.axis[::-1] * (1, -1))) < IN_LINE * self.diameter
        )

    def same_as(self, other: "Sighting") -> bool:
        small, large = sorted((self.diameter, other.diameter))
        near = large < small * 1.7 and math.dist(self.centre, other.centre) < 0.3 * small
        return near and not self.crosses(other) and (self.in_line(other.centre) or other.in_line(self.centre))


def shrink(picture: Array, scale: float) -> Array:
    """Halving is several times faster than averaging by any other ratio, so most of the way is halving."""
    size = max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))
    while picture.shape[1] >= size[0] * 2 and picture.shape[0] >= size[1] * 2:
        picture = cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)


class Finder:
    def __init__(self, segmenter: Segmenter) -> None:
        self._segmenter = segmenter

    def find(
        self, bgr: Array, thorough: bool = False, are_pieces: Callable[[list[Sighting]], bool] = lambda _: False
    ) -> tuple[list[Sighting], Hands]:
        """`thorough` also searches a photo for pieces too small to show in the first pass.

        If `are_pieces` vouches for what the first pass saw well, nothing far larger is looked for.
        """
        scale = min(1.0, math.sqrt(FIRST_PASS_PIXELS / (bgr.shape[0] * bgr.shape[1])))
        small = shrink(bgr, scale)
        first, hands = self._look(small, scale)
        found = _well_sized(first, scale)
        sure = [sighting for sighting in found if sighting.score > SURE_SCORE]
        if not (sure and all(sighting.diameter * scale < LARGE_PX for sighting in sure) and are_pieces(sure)):
            for step in COARSE_STEPS:
                found += _well_sized(self._look(shrink(small, 1 / step), scale / step)[0], scale / step)
        tiny = [sighting for sighting in first if sighting.bulk * scale < SMALL_PX]
        found += self._search(bgr, tiny, scale) if thorough else self._closer(bgr, distinct(tiny))
        return distinct(found), Hands(hands, bgr.shape[1] / small.shape[1] * STRIDE)

    def _search(self, bgr: Array, tiny: list[Sighting], scale: float) -> list[Sighting]:
        while scale < THOROUGH_SCALE * 0.85:
            limit_px, scale = SMALL_PX / scale, min(scale * FINER_STEP, THOROUGH_SCALE)
            tiny += [sighting for sighting in self._tiled(shrink(bgr, scale), scale) if sighting.bulk < limit_px]
        found = self._closer(bgr, distinct(tiny))
        faint = [one.diameter for one in found if one.score > SURE_SCORE and one.diameter * scale < FAINT_PX]
        if faint and scale < 1:  # where one piece barely showed, others may not have shown at all
            scale = min(1.0, SMALL_PX * 1.2 / max(faint))
            found += [one for one in self._tiled(shrink(bgr, scale), scale) if one.diameter < max(faint) * 2]
        return found

    def _look(self, bgr: Array, scale: float, corner: tuple[float, float] = (0, 0)) -> tuple[list[Sighting], Array]:
        seen = self._segmenter(bgr, LEAST_SCORE)
        shares = np.array([1 if long_axis(outline) is None else BULK_SHARE for outline in seen.outlines], np.float32)
        # A large outline is often only half of a piece, so it yields to one from a coarser look.
        trust = np.sqrt(LARGE_PX / (np.ptp(seen.outlines, axis=1).max(1) * shares)).clip(max=1)
        return [*map(Sighting.of, seen.scores * trust, map(straightened, seen.outlines / scale + corner))], seen.hands

    def _tiled(self, bgr: Array, scale: float) -> Iterator[Sighting]:
        for top in range(0, max(1, bgr.shape[0] - TILE_OVERLAP_PX), TILE_PX - TILE_OVERLAP_PX):
            for left in range(0, max(1, bgr.shape[1] - TILE_OVERLAP_PX), TILE_PX - TILE_OVERLAP_PX):
                yield from self._look(
                    bgr[top : top + TILE_PX, left : left + TILE_PX], scale, (left / scale, top / scale)
                )[0]

    def _closer(self, bgr: Array, tiny: list[Sighting]) -> list[Sighting]:
        """Look again round each tiny sighting, at the scale that suits it: it may be two pieces, or none."""
        found: list[Sighting] = []
        for _ in range(MOST_CLOSER_LOOKS):
            if not tiny:
                break
            centre, scale = tiny[0].centre, min(1.5, BEST_PX / tiny[0].bulk)
            reach_px = BEST_PX * 2 / scale * (tiny[0].diameter / tiny[0].bulk)
            left, top = np.maximum(centre - reach_px, 0).astype(int)
            window = bgr[top : int(centre[1] + reach_px), left : int(centre[0] + reach_px)]
            seen = self._look(shrink(window, scale), scale, (left, top))[0] if window.size else []
            found += [sighting for sighting in seen if np.abs(sighting.centre - centre).max() < reach_px * 0.75]
            tiny = [sighting for sighting in tiny if np.abs(sighting.centre - centre).max() >= reach_px * 0.55]
        return found + tiny


def distinct(sightings: list[Sighting]) -> list[Sighting]:
    kept: list[Sighting] = []
    for sighting in sorted(sightings, key=lambda sighting: -sighting.score):
        if not any(map(sighting.same_as, kept)):
            kept.append(sighting)
    return kept


def _well_sized(sightings: list[Sighting], scale: float) -> list[Sighting]:
    return [one for one in sightings if one.bulk * scale >= SMALL_PX and one.span * scale < TOO_LARGE_PX]
