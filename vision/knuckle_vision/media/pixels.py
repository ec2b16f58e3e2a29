"""Decodes an opened photo, whatever its depth, colours and rotation tag, without holding it more than twice."""

from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image
from PIL.JpegImagePlugin import JpegImageFile

from knuckle_models.runtime import Array

BAND_ROWS = 256
BACKDROP_LEVEL = 128  # behind a cut-out, so that light and dark pieces both show
_END_OF_JPEG = b"\xff\xd9"
_TRANSPOSED = {5, 6, 7, 8}  # EXIF's orientations
_FLIPS = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}  # what `cv2.flip` then has to do


def upright_bgr(image: Image.Image, path: Path) -> Array:
    """This closes the image."""
    bgr = _plain_jpeg(image, path)
    if bgr is None:
        image.load()
        bgr = converted(image)
    orientation = _orientation(image)  # only now, since some formats apply the tag as they load, and drop it
    image.close()
    if orientation in _TRANSPOSED:
        bgr = cv2.transpose(bgr)
    return cv2.flip(bgr, _FLIPS[orientation], bgr) if orientation in _FLIPS else bgr


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # damaged tags are no reason to refuse whole pixels
        return 1


def _plain_jpeg(image: Image.Image, path: Path) -> Array | None:
    """OpenCV needs half the time and memory of Pillow, but some versions fill in a cut file without a word."""
    if not isinstance(image, JpegImageFile) or image.mode not in ("RGB", "L"):
        return None
    data = path.read_bytes()
    # A thumbnail among the tags has an end mark of its own, and phones add more data after the real one.
    if data.rfind(_END_OF_JPEG, sum(len(tags) + 4 for _, tags in image.applist) + 2) < 0:
        return None
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)


def converted(image: Image.Image) -> Array:
    bgr, alpha = np.empty((image.height, image.width, 3), np.uint8), None
    if image.has_transparency_data and not image.mode.startswith("I"):
        alpha = np.empty(bgr.shape[:2], np.uint8)
    for top in range(0, image.height, BAND_ROWS):
        band = image.crop((0, top, image.width, min(top + BAND_ROWS, image.height)))
        if band.mode.startswith("I"):  # 16-bit grey, which `convert` would clip
            band = Image.fromarray((np.asarray(band) >> 8).astype(np.uint8))
        pixels = np.asarray(band.convert("RGB" if alpha is None else "RGBA"))
        bgr[top : top + BAND_ROWS] = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR if alpha is None else cv2.COLOR_RGBA2BGR)
        if alpha is not None:
            alpha[top : top + BAND_ROWS] = pixels[..., 3]
    if alpha is not None:
        _lay_on_backdrop(bgr, alpha)
    return bgr


def _lay_on_backdrop(bgr: Array, alpha: Array) -> None:
    """The most solid part counts as fully solid, so an alpha that is the same everywhere changes nothing."""
    solid = int(alpha.max())
    if alpha.min() == solid:
        return
    for top in range(0, len(bgr), BAND_ROWS):
        rows = slice(top, top + BAND_ROWS)
        shown = alpha[rows, :, None] / np.float32(solid)
        bgr[rows] = np.rint(bgr[rows] * shown + BACKDROP_LEVEL * (1 - shown))
