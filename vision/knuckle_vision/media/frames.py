"""A frame of a video or a camera, which converts its pixels only when they are wanted."""

from collections.abc import Callable
from functools import cached_property

import cv2

from knuckle_models.runtime import Array
from knuckle_vision.media.resizing import shrink

THUMB_PX = 320  # on the long side; a die that can be read still covers a few of its pixels


class Frame:
    """`bgr` is the upright picture, or a function that makes it.

    `grey` is the same view in grey, at any size from a thumb's up. A source that has one at hand,
    such as a luma plane, passes it, and then an idle table costs no colour conversion.
    """

    def __init__(self, time_s: float, bgr: Array | Callable[[], Array], grey: Array | None = None) -> None:
        self.time_s = time_s
        self._bgr, self._grey = bgr, grey

    @cached_property
    def bgr(self) -> Array:
        return self._bgr() if callable(self._bgr) else self._bgr

    @cached_property
    def thumb(self) -> Array:
        picture = self.bgr if self._grey is None else self._grey
        small = shrink(picture, min(1.0, THUMB_PX / max(picture.shape[:2])))
        return cv2.blur(small if small.ndim == 2 else cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), (3, 3))
