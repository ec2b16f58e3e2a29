"""What the backbone sees of one piece, put back in the picture: its silhouette, its heights and its neighbours."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from knuckle_models import backbone
from knuckle_models.classifier import Drawing
from knuckle_models.runtime import Array

TRACED_PX = 192  # the side at which a silhouette is traced
OUTLINE_ERROR_PX = 0.6  # at that side
LEAST_AREA = 0.01  # of the crop; a smaller silhouette is a speck


@dataclass(frozen=True, eq=False)
class Surface:
    drawing: Drawing
    corner: Array  # of the crop, in the picture
    side: float
    turns: int = 0  # quarter turns that the crop was given, anticlockwise

    @property
    def maps(self) -> Array:
        return self.drawing()[0]

    @property
    def gaps(self) -> Array:
        """The logits of `backbone.GAPS`."""
        return self.drawing()[1]

    @cached_property
    def outline(self) -> Array | None:
        return self._traced(backbone.OWN)

    @cached_property
    def neighbour(self) -> Array | None:
        """The outline of as much of another piece as the crop shows."""
        return self._traced(backbone.OTHERS)

    @cached_property
    def points(self) -> tuple[Array, Array]:
        """Places all over its silhouette, in the picture, and how many millimetres over the table each is."""
        rows, columns = np.nonzero(backbone.silhouette_logits(self.maps, backbone.OWN) > 0)
        heights = cv2.resize(self.maps[backbone.HEIGHT], (backbone.MASK_PX, backbone.MASK_PX))
        places = self._in_picture(np.stack([columns, rows], 1), backbone.MASK_PX)
        return places, heights[rows, columns] * backbone.HEIGHT_UNIT_MM

    def _traced(self, which: slice) -> Array | None:
        if self.maps[which].max() <= 0:
            return None
        inside = cv2.resize(backbone.silhouette_logits(self.maps, which), (TRACED_PX, TRACED_PX)) > 0
        contours = cv2.findContours(inside.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        largest = max(contours, key=cv2.contourArea, default=None)
        if largest is None or cv2.contourArea(largest) < LEAST_AREA * inside.size:
            return None
        return self._in_picture(cv2.approxPolyDP(largest, OUTLINE_ERROR_PX, True)[:, 0], TRACED_PX)

    def _in_picture(self, cells: Array, side_px: int) -> Array:
        x, y = (cells.T + 0.5) / side_px
        for _ in range(self.turns):
            x, y = 1 - y, x
        return np.asarray(self.corner + np.stack([x, y], 1) * self.side, np.float32)
