"""Draws readings on pictures."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from knuckle_models.runtime import Array
from knuckle_vision.reading import Reading

SURE_BGR, UNSURE_BGR, BANNER_BGR = (110, 220, 80), (30, 175, 255), (30, 26, 24)
_FONTS = "DejaVuSans-Bold.ttf", "Arial Bold.ttf", "arialbd.ttf"  # the system's, for players' names in other scripts


def annotated(bgr: Array, reading: Reading | None, captions: Sequence[str] = ()) -> Array:
    """A copy of the picture, with each piece's outline and value, and a banner of captions along the top."""
    picture = bgr.copy()
    text_px = max(12, round(max(bgr.shape[:2]) / 45))
    for piece in reading.pieces if reading else ():
        colour = SURE_BGR if piece.doubt is None else UNSURE_BGR
        cv2.polylines(picture, [np.array(piece.outline, np.int32)], True, colour, max(1, text_px // 11), cv2.LINE_AA)
        left, top, right, _ = piece.box
        tag = _tag(
            f"{piece.value}{'' if piece.doubt is None else '?'}",
            min(text_px, max(12, right - left)),
            BANNER_BGR,
            colour,
        )
        _paste(picture, tag, (left + right - tag.shape[1]) // 2, top - tag.shape[0] - 2)
    if reading and reading.contact_at and reading.pieces:
        left, _, right, _ = reading.pieces[0].box
        mark_contact(picture, reading.contact_at, (right - left) / 7)
    top = 0
    for caption in captions:
        tag = _tag(caption, text_px, (255, 255, 255), BANNER_BGR)
        if tag.shape[1] > picture.shape[1]:
            tag = _tag(caption, max(8, text_px * picture.shape[1] // tag.shape[1]), (255, 255, 255), BANNER_BGR)
        picture[top : top + tag.shape[0]] = BANNER_BGR
        _paste(picture, tag, 0, top)
        top += tag.shape[0]
    return picture


def mark_contact(picture: Array, at: tuple[float, float], radius_px: float) -> None:
    """Rings the point where two pigs touch, or may, and leaves it in view."""
    centre, radius, width = (round(at[0]), round(at[1])), max(4, round(radius_px)), max(1, round(radius_px / 9))
    for colour, weight in (BANNER_BGR, width + 2), (UNSURE_BGR, width):
        cv2.circle(picture, centre, radius, colour, weight, cv2.LINE_AA)


@lru_cache(8)
def _font(size_px: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in _FONTS:
        try:
            return ImageFont.truetype(name, size_px)
        except OSError:
            continue
    return ImageFont.load_default(size_px)


@lru_cache(128)
def _tag(text: str, size_px: int, ink: tuple[int, int, int], paper: tuple[int, int, int]) -> Array:
    font, text = _font(size_px), " ".join(text.split())
    tag = Image.new("RGB", (round(font.getlength(text) + size_px * 0.7), round(size_px * 1.4)), paper)
    ImageDraw.Draw(tag).text((size_px * 0.35, size_px * 0.1), text, ink, font)
    return np.asarray(tag)


def _paste(picture: Array, tag: Array, left: int, top: int) -> None:
    left, top = max(0, min(left, picture.shape[1] - tag.shape[1])), max(0, top)
    window = picture[top : top + tag.shape[0], left : left + tag.shape[1]]
    window[:] = tag[: window.shape[0], : window.shape[1]]
