"""A small grey picture of the tray with no pieces in it, put together from the parts that each still moment shows."""

from dataclasses import dataclass

import cv2
import numpy as np

from knuckle_models.runtime import Array
from knuckle_vision.motion.gate import changes
from knuckle_vision.motion.registration import register

KNOCKED_SHARE = 0.02  # of the picture; with less of it changed, the camera has not moved
LONGEST_KNOCK = 0.15  # of the picture's long side; a camera that moved further sees the table from another angle
OTHER_VIEW_SHARE = 0.3  # of the picture, or twice that of its edges
EDGE_LEVELS = 24
SAME_PATTERN, MOST_CHANGED = 0.8, 0.15  # a correlation and a share of pixels, for a thing that has always lain there
AREAS = 0.25, 2.5  # of a piece's patch of change, with its shadow, in squared diameters


@dataclass(frozen=True, eq=False)
class EmptyTray:
    grey: Array  # of a thumb's size
    known: Array  # a mask of where the tray has been seen bare
    latest: Array  # the last still picture; something new joins the tray when two in a row show it

    @classmethod
    def of(cls, thumb: Array, bare: Array) -> "EmptyTray":
        return cls(thumb, bare, thumb)

    def seen_in(self, thumb: Array, bare: Array) -> "EmptyTray | None":
        """The tray where this picture has it, after any knock. None if the picture is of another view."""
        if thumb.shape != self.grey.shape:
            return None
        tray, changed = self, changes(self.grey, thumb)
        if (changed & bare & self.known).mean() > KNOCKED_SHARE:
            motion = register(self.grey, thumb, bare & self.known)
            if motion.furthest(thumb.shape) > LONGEST_KNOCK * max(thumb.shape):
                return None
            size_wh = thumb.shape[::-1]
            grey = cv2.warpAffine(self.grey, motion.matrix, size_wh, borderMode=cv2.BORDER_REPLICATE)
            tray = EmptyTray(grey, cv2.warpAffine(self.known.astype(np.uint8), motion.matrix, size_wh) > 0, self.latest)
            changed = changes(grey, thumb)
        compared = bare & tray.known
        edges = compared & (_edges(tray.grey) > EDGE_LEVELS)
        shares = _share(changed, compared), _share(changed, edges) / 2 if edges.mean() > KNOCKED_SHARE else 0
        return None if max(shares) > OTHER_VIEW_SHARE else tray

    def learnt(self, thumb: Array, bare: Array) -> "EmptyTray":
        new = cv2.dilate((changes(self.grey, thumb) & changes(self.latest, thumb)).astype(np.uint8), np.ones((5, 5)))
        adopted = bare & ~(self.known & (new > 0))
        # What is not adopted takes on today's light, so that no seam shows.
        weight = adopted.astype(np.float32)
        then, now = (cv2.blur(picture * weight, (63, 63)) + 1 for picture in (self.grey, thumb))
        grey = np.where(adopted, thumb, (self.grey * now / then).clip(0, 255).round().astype(np.uint8))
        return EmptyTray(grey, self.known | bare, thumb)

    def shows(self, thumb: Array, centre: Array, diameter: float) -> bool:
        """Whether the thing at this spot of the thumb is part of the tray."""
        radius = max(4, round(diameter * 0.55))
        x, y = np.rint(centre).astype(int).tolist()
        spot = np.s_[max(y - radius, 0) : y + radius + 1, max(x - radius, 0) : x + radius + 1]
        if not self.known[spot].size or not self.known[spot].all() or not self.grey[spot].std():
            return False
        likeness = cv2.matchTemplate(thumb[spot], self.grey[spot], cv2.TM_CCOEFF_NORMED).item()
        return likeness > SAME_PATTERN and bool(changes(self.grey[spot], thumb[spot]).mean() < MOST_CHANGED)

    def strangers(self, thumb: Array, unexplained: Array, diameter: float) -> list[Array]:
        """The middles of things of a piece's size that are not part of the tray, where nothing else explains them.

        A thing that comes adds edges. Where they are lost, the tray had learnt something that has now gone.
        """
        changed = (changes(self.grey, thumb) & self.known).astype(np.uint8)
        joined = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((5, 5)))
        gained = _edges(thumb).astype(int) - _edges(self.grey)
        _, labels, stats, centres = cv2.connectedComponentsWithStats(joined)
        return [
            centres[label]
            for label, (_, _, width, height, area) in enumerate(stats.tolist())
            if label
            and AREAS[0] < area / diameter**2 < AREAS[1]
            and max(width, height) < diameter * 2
            and unexplained[labels == label].mean() > 0.5
            and gained[labels == label].sum() > 0
        ]


def _edges(grey: Array) -> Array:
    return cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3)))


def _share(mask: Array, within: Array) -> float:
    return int(np.count_nonzero(mask & within)) / max(1, int(np.count_nonzero(within)))
