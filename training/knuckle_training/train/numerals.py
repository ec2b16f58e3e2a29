"""A map of a crop's numerals, which a classifier of fine print learns to draw beside its answer.

A d4 shows up to nine numerals of a few pixels each. From its value alone, a model learns too slowly which to read.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from knuckle_models.classifier import CROP_PX
from knuckle_training.scenes import Array, Label
from knuckle_vision.reading import Value

CELLS = CROP_PX // 8
SPREAD = 0.55  # of a numeral's spot, in cells
WEIGHT = 8.0
MOSTLY_BLANK = 3.0  # taken off the logits, so that a new head starts near its answer


def numeral_map(labels: Sequence[Label], values: Sequence[Value], to_picture: Array, side_px: int) -> Array:
    """A channel for each value's numerals, then one for those that count. `to_picture` is the crop's affine map."""
    wanted = np.zeros((len(values) + 1, CELLS, CELLS), np.float32)
    to_cells = cv2.invertAffineTransform(to_picture)
    for label in (label for label in labels if label.numerals):
        spots = np.array(label.numerals)
        at = ((spots[:, :2] - 0.5) @ to_cells[:, :2].T + to_cells[:, 2] + 0.5) * CELLS / side_px - 0.5
        across, down = np.exp(-((np.arange(CELLS) - at.T[..., None]) ** 2) / (2 * SPREAD**2))
        for (*_, value), heat in zip(label.numerals, down[:, :, None] * across[:, None], strict=True):
            for channel in (values.index(value), -1) if value == label.value else (values.index(value),):
                np.maximum(wanted[channel], heat, out=wanted[channel])
    return wanted


def numeral_loss(drawn: Tensor, wanted: Tensor) -> Tensor:
    return WEIGHT * binary_cross_entropy_with_logits(drawn.float() - MOSTLY_BLANK, wanted)
