"""The twelve numerals of a d4. Each stands upright when its own tip is up, near that tip or along the base."""

import itertools
from functools import lru_cache

import cv2
import numpy as np

from knuckle_training.kinds.common.glyphs import glyph, typeface
from knuckle_training.kinds.common.tetrahedron import TIPS, surface_points
from knuckle_training.randomness import Rng
from knuckle_training.render.geometry import Array, unit
from knuckle_training.render.material import Markings, Numeral

TEXELS = 96
FACE_PX, UNIT_PX = 176, 52  # of the picture of one face
TO_EDGE = (2 / 3) ** 0.5  # from the middle of a face
WIDEST = 0.8  # a numeral's width over its height


def _axes(face: int, tip: int) -> Array:
    """Right and down, to someone who looks at a face with this tip at its top."""
    up = unit(TIPS[tip] + TIPS[face] / 3)
    return np.array([np.cross(up, unit(-TIPS[face])), -up])


_POINTS = surface_points(TEXELS)
_FACES = (_POINTS @ TIPS.T).argmin(-1)
_FACE_AXES = np.array([_axes(face, face - 1) for face in range(4)], np.float32)
_TEXEL_AXES = _FACE_AXES[_FACES]
_PIXELS = np.einsum("...ij,...j", _TEXEL_AXES, _POINTS) * UNIT_PX + FACE_PX / 2
_PIXELS[..., 1] += _FACES * FACE_PX  # the four pictures are stacked


def _face_picture(face: int, numerals: list[Array], rise: float) -> Array:
    """`rise` is how far each numeral's middle lies from the face's, toward its tip."""
    picture = np.zeros((FACE_PX, FACE_PX), np.float32)
    for tip in {0, 1, 2, 3} - {face}:
        height, width = numerals[tip].shape
        linear = _FACE_AXES[face] @ _axes(face, tip).T * (min(1, WIDEST * height / width), 1)
        shift = FACE_PX / 2 - linear @ ((width - 1) / 2, (height - 1) / 2 + rise * UNIT_PX)
        picture = np.maximum(picture, cv2.warpAffine(numerals[tip], np.column_stack([linear, shift]), picture.shape))
    return picture


@lru_cache(400)
def markings(seed: int, values: tuple[str, ...], at_tip: bool) -> Markings:
    """`values` has the numeral of each of `TIPS`."""
    rng = Rng(seed, f"d4/{values}/{at_tip}")
    height = rng.uniform(0.5, 0.76) if at_tip else rng.uniform(0.44, 0.6)
    rise = rng.uniform(0.92, 1.1) - height / 2 if at_tip else height / 2 + rng.uniform(0.07, 0.14) - TO_EDGE
    lettering = typeface(rng)
    numerals = [glyph(lettering, value, height * UNIT_PX) for value in values]
    paint = np.vstack([_face_picture(face, numerals, rise) for face in range(4)])
    depth = cv2.GaussianBlur(paint, (0, 0), 1.2) * (0 if rng.flip(0.15) else rng.uniform(1, 3))
    layers = np.dstack([paint * rng.choice([1, 1, 1, 0.8]), *np.gradient(depth)[::-1]])
    texels = cv2.remap(layers, _PIXELS.reshape(-1, TEXELS, 2), None, cv2.INTER_LINEAR).reshape(6, TEXELS, TEXELS, 3)
    relief = np.einsum("...i,...ij", texels[..., 1:], _TEXEL_AXES)
    spots = (
        Numeral(values[tip], -TIPS[face] / 3 - _axes(face, tip)[1] * rise, unit(-TIPS[face]))
        for face, tip in itertools.permutations(range(4), 2)
    )
    return Markings((texels[..., :1] * (1, 0)).astype(np.float16), relief.astype(np.float16), tuple(spots))
