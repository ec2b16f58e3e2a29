"""Makes pictures smaller, quickly."""

import cv2

from knuckle_models.runtime import Array


def shrink(picture: Array, scale: float) -> Array:
    """Halving is several times faster than averaging by any other ratio, so most of the way is halving."""
    size = max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))
    while picture.shape[1] >= size[0] * 2 and picture.shape[0] >= size[1] * 2:
        picture = cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)
