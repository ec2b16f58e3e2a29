"""Drops proposed boxes round things that never move, so that a person has to delete such a box only once."""

from contextlib import suppress
from dataclasses import replace

import cv2
import numpy as np

from knuckle_models.runtime import Array
from knuckle_training.datasets import DataSet, Label, Picture, cut_label
from knuckle_training.datasets.picture import Box
from knuckle_vision.errors import InputError

PATCH_PX = 16  # coarse enough for a camera that shifts by a pixel or two
LEAST_LIKENESS = 0.9  # correlation: the same thing under another light passes, and a piece on a bare spot does not


class Scenery:
    """`pictures` are confirmed, so whatever they show outside their boxes is no piece."""

    def __init__(self, dataset: DataSet, pictures: list[Picture]) -> None:
        self.pictures = pictures
        self._views: list[tuple[Picture, Array]] = []
        for picture in pictures:
            with suppress(InputError):
                self._views.append((picture, dataset.load(picture)))

    def clear(self, picture: Picture, bgr: Array, kinds: set[str]) -> Picture:
        """Only a model's boxes go, which unlike drawn ones have an outline."""
        labels = (
            label
            for label in picture.labels
            if label.confirmed or not (label.kind in kinds and label.outline and self._shows(label, bgr))
        )
        return replace(picture, labels=tuple(labels))

    def _shows(self, label: Label, bgr: Array) -> bool:
        return any(
            pixels.shape == bgr.shape
            and not any(_overlap(label.box, other.box) for other in picture.labels)
            and _patch(pixels, label) @ _patch(bgr, label) > LEAST_LIKENESS
            for picture, pixels in self._views
        )


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _patch(bgr: Array, label: Label) -> Array:
    small = cv2.resize(cut_label(bgr, label), (PATCH_PX, PATCH_PX), interpolation=cv2.INTER_AREA).astype(np.float32)
    patch = (small - small.mean((0, 1))).ravel()
    return np.asarray(patch / max(float(np.linalg.norm(patch)), 1e-6))
