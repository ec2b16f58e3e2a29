"""Photos from disk, as upright 8-bit BGR however they were saved."""

import os
import warnings
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from knuckle_models.runtime import Array
from knuckle_vision.errors import InputError

MOST_PIXELS = 130_000_000  # above a 108-megapixel phone
MOST_BYTES = 500_000_000
SUFFIXES = {".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "PPM", "AVIF", "HEIF")  # none of which starts another program


def find_pictures(names: Iterable[str]) -> Iterator[str]:
    """The files as given, with each folder that holds photos replaced by those in and under it, by name."""
    for name in names:
        found = sorted(_photos_under(Path(name))) if name and os.path.isdir(name) else []  # noqa: PTH112 - never raises
        yield from [os.path.join(name, path) for path in found] or [name]  # noqa: PTH118 - keeps the name as typed


def _photos_under(folder: Path) -> Iterator[Path]:
    for path in folder.rglob("*"):
        inside = path.relative_to(folder)
        if (
            path.suffix.lower() in SUFFIXES
            and not any(part.startswith(".") for part in inside.parts)
            and not path.is_dir()
        ):
            yield inside


def check_file(path: str | os.PathLike[str]) -> int:
    """The size in bytes of a file that is there and is not empty."""
    try:
        size = Path(path).stat().st_size
    except FileNotFoundError:
        raise InputError(f"{path} does not exist; check the name") from None
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}") from error
    if not Path(path).is_file():
        raise InputError(f"{path} is not a file")
    if size == 0:
        raise InputError(f"{path} is empty; copy it again")
    return size


def load_picture(path: str | os.PathLike[str]) -> Array:
    if os.path.isdir(path):  # noqa: PTH112 - never raises
        raise InputError(f"{path} is a folder with no photos; knuckle reads JPEG, PNG, WebP, HEIC, TIFF and BMP files")
    if check_file(path) > MOST_BYTES:
        raise InputError(f"{path} is larger than {MOST_BYTES // 10**6} MB; save it smaller")
    too_many = f"{path} has more than {MOST_PIXELS // 10**6} megapixels; scale it down"
    try:
        with warnings.catch_warnings(action="ignore"), _open(Path(path)) as image:
            if image.width * image.height > MOST_PIXELS:
                raise InputError(too_many)
            return _decode(image, Path(path))
    except Image.DecompressionBombError:
        raise InputError(too_many) from None
    except UnidentifiedImageError:
        raise InputError(f"{path} is not a photo that knuckle can open; for a video, use `knuckle replay`") from None
    except PermissionError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(f"{path} is damaged or cut short ({error}); copy it again") from error


def _open(path: Path) -> Image.Image:
    try:
        return Image.open(path, formats=_FORMATS[:2])
    except UnidentifiedImageError:
        return Image.open(path, formats=_rarer_formats())


@cache
def _rarer_formats() -> list[str]:
    import pillow_heif

    pillow_heif.register_heif_opener()
    Image.init()
    return [name for name in _FORMATS[2:] if name in Image.OPEN]


def _decode(image: Image.Image, path: Path) -> Array:
    plain = image.mode in ("RGB", "L") and image.format in ("JPEG", "MPO")
    if plain and image.getexif().get(ExifTags.Base.Orientation, 1) in range(1, 9):
        data = path.read_bytes()
        # OpenCV needs half the time and memory of Pillow, but some versions fill in a cut file without a word.
        if (
            data.endswith(b"\xff\xd9")
            and (bgr := cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)) is not None
        ):
            return bgr
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip
        return cv2.cvtColor((np.asarray(image) >> 8).astype(np.uint8), cv2.COLOR_GRAY2BGR)
    if image.has_transparency_data:
        layer = image.convert("RGBA")
        image = Image.new("RGB", image.size, "grey")
        image.paste(layer, mask=layer)
    return _to_bgr(image)


def _to_bgr(image: Image.Image, band_rows: int = 512) -> Array:
    """Convert a band at a time, so that a huge picture is held twice and not four times."""
    bgr = np.empty((image.height, image.width, 3), np.uint8)
    for top in range(0, image.height, band_rows):
        band = image.crop((0, top, image.width, min(top + band_rows, image.height))).convert("RGB")
        bgr[top : top + band_rows] = cv2.cvtColor(np.asarray(band), cv2.COLOR_RGB2BGR)
    return bgr


def as_bgr(pixels: Array) -> Array:
    """A caller's array as 8-bit BGR. Grey and BGRA are taken too."""
    channels = pixels.shape[2] if pixels.ndim == 3 else 1
    if pixels.dtype != np.uint8 or pixels.ndim not in (2, 3) or channels not in (1, 3, 4) or pixels.size == 0:
        raise InputError(f"a picture is an array of uint8 shaped (height, width, 3), not {pixels.dtype} {pixels.shape}")
    if pixels.shape[0] * pixels.shape[1] > MOST_PIXELS:
        raise InputError(f"the picture has more than {MOST_PIXELS // 10**6} megapixels; scale it down")
    pixels = np.ascontiguousarray(pixels)
    return (
        pixels if channels == 3 else cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR if channels == 1 else cv2.COLOR_BGRA2BGR)
    )
