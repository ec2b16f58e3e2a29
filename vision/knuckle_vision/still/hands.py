"""Where hands are."""

from dataclasses import dataclass

import numpy as np

from knuckle_models.runtime import Array


@dataclass(frozen=True)
class Hands:
    """Where hands are, as a coarse mask."""

    mask: Array
    cell_px: float

    def share(self, centre: Array, outer_px: float, inner_px: float = 0.0) -> float:
        """How much of a disc or ring is hand."""
        rows, columns = np.ogrid[: self.mask.shape[0], : self.mask.shape[1]]
        distance = np.hypot((columns + 0.5) * self.cell_px - centre[0], (rows + 0.5) * self.cell_px - centre[1])
        within = self.mask[(distance >= inner_px) & (distance <= max(outer_px, inner_px + self.cell_px))]
        return float(within.mean()) if within.size else 0.0
