"""Varies samples, so that a network learns more than these very pictures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from knuckle_models.classifier import CROP_MARGIN, CROP_PX, cut_lengthwise, to_crop_size
from knuckle_models.learning.markings import RADIUS
from knuckle_models.packs.samples import SAMPLE_MARGIN, Sample
from knuckle_training.randomness import Rng
from knuckle_training.scenes import Array
from knuckle_training.sensor import develop
from knuckle_training.teach.networks import sphere
from knuckle_vision.slender import main_direction
from knuckle_vision.still.samples import open_sample

PATCH_PX = 112
SHIFT, ZOOM, SQUASH = 0.03, 0.06, 0.05  # standard deviations, about those of the segmenter's outlines
UPRIGHT_TURN, TILT_SPREAD = 0.5, 0.1  # standard deviations too, in radians
HARSHNESS = 0.35  # of the random camera; these pictures have been through the one that matters
DEVELOPED_SHARE, DECOY_SHARE = 0.6, 0.1
UPRIGHT_SHARE, UPRIGHT_SHARE_TILTED = 0.3, 0.6  # seen at a tilt, a piece turned far shows sides that nobody has seen
NOT_A_PIECE = -1  # in place of a value's index
# The x and the y of each pixel of a crop, in diameters from its centre.
_CROP_PLACES = (np.indices((CROP_PX, CROP_PX))[::-1].reshape(2, -1) - (CROP_PX - 1) / 2) * CROP_MARGIN / CROP_PX


@dataclass(frozen=True, eq=False)
class Patch:
    """A sample at one size, with enough of its surroundings to be turned and shifted."""

    bgr: Array
    value: str | None  # None for what is not a piece of this kind

    @classmethod
    def of(cls, sample: Sample, lengthwise: bool) -> "Patch":
        bgr, piece = open_sample(sample)
        if lengthwise:
            bgr = cut_lengthwise(bgr, piece.centre, len(bgr), main_direction(piece.outline), PATCH_PX)
        return cls(to_crop_size(bgr, PATCH_PX), sample.listed.value)

    def crop(self) -> Array:
        """As the reader would cut it."""
        edge = round(PATCH_PX * (1 - CROP_MARGIN / SAMPLE_MARGIN) / 2)
        return to_crop_size(self.bgr[edge:-edge, edge:-edge])

    def varied(self, rng: Rng, angle: float, tilt: float = 0.0) -> Array:
        """A crop as another throw might give it to a camera at `tilt`, with the piece turned by an angle."""
        linear = (np.eye(2) + rng.numpy.normal(0, SQUASH, (2, 2))) * math.exp(rng.gauss(0, ZOOM))
        places: Array = (linear @ _CROP_PLACES + rng.numpy.normal(0, SHIFT, (2, 1))).astype(np.float32)
        places = sphere.spun(places / RADIUS, angle, tilt and rng.gauss(tilt, TILT_SPREAD)) * RADIUS
        x, y = (places * (PATCH_PX / SAMPLE_MARGIN) + (PATCH_PX - 1) / 2).reshape(2, CROP_PX, CROP_PX)
        crop: Array = cv2.remap(self.bgr, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return develop(rng, crop, HARSHNESS) if rng.flip(DEVELOPED_SHARE) else crop


class Sampler:
    """Draws batches of varied crops, in which each value that has an example is as likely as the next."""

    def __init__(
        self, rng: Rng, patches: Sequence[Patch], values: Sequence[str], tilt: float, lengthwise: bool = False
    ) -> None:
        self._rng, self._tilt, self._lengthwise = rng, tilt, lengthwise
        groups = [[patch for patch in patches if patch.value == value] for value in (*values, None)]
        self._groups = dict(zip([*range(len(values)), NOT_A_PIECE], groups, strict=True))
        self._taught = [index for index in range(len(values)) if groups[index]]
        self._decoy_share = DECOY_SHARE if groups[-1] else 0.0

    def batch(self, size: int) -> tuple[Array, Array]:
        """Crops, and the index of each one's value."""
        rng = self._rng
        truth = [NOT_A_PIECE if rng.flip(self._decoy_share) else rng.choice(self._taught) for _ in range(size)]
        crops = [rng.choice(self._groups[index]).varied(rng, self._angle(), self._tilt) for index in truth]
        return np.array(crops), np.array(truth)

    def _angle(self) -> float:
        rng = self._rng
        if self._lengthwise:
            return rng.choice([0, math.pi])
        upright = rng.flip(UPRIGHT_SHARE_TILTED if self._tilt else UPRIGHT_SHARE)
        return rng.gauss(0, UPRIGHT_TURN) if upright else rng.angle()
