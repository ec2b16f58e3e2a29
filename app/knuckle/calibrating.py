"""From one picture to a tray profile, and that profile in words and drawn."""

from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from knuckle_calibration import CalibrationError, Profile, find_tray, fit_sheet, load_profile
from knuckle_calibration.geometry import Polygon, area, size_of
from knuckle_models.runtime import Array
from knuckle_vision.drawing import SURE_BGR, UNSURE_BGR

_PICTURE_SUFFIXES = ".png", ".jpg", ".jpeg"


def calibrate_from(bgr: Array, corners: Polygon | None, bank: Polygon | None, path: Path) -> tuple[Profile, bool]:
    """The profile, and whether it keeps the outline saved at `path`, as it does when a sheet may hide the rim."""
    sheet = fit_sheet(bgr)
    if sheet is not None and corners is None and bank is None:
        with suppress(CalibrationError):
            return sheet.applied_to(load_profile(path)), True
    if corners is None:
        if (tray := find_tray(bgr)) is None:
            raise CalibrationError(
                "no tray was found. Put it in the middle of the picture, on a table of another colour; or give "
                "--corners, or drag them on the page of `knuckle play`. Without a profile, the whole picture is read"
            )
        corners = tray.outline
    profile = Profile.of(bgr, corners, bank)
    if bank is not None and not all(cv2.pointPolygonTest(profile.area, corner, False) >= 0 for corner in bank):
        raise CalibrationError("the bank zone must lie inside the tray, since pieces outside it are ignored")
    return profile if sheet is None else sheet.applied_to(profile), False


def to_dict(profile: Profile) -> dict[str, object]:
    return {
        "picture": profile.size_wh,
        "tray": profile.tray,
        "bank": profile.bank,
        "mm_per_pixel": profile.mm_per_px,
        "lens": profile.lens,
    }


def in_words(profile: Profile) -> list[str]:
    width, height = profile.size_wh
    share = area(profile.area.clip(0, profile.size_wh)) / (width * height)
    lines = [f"The tray covers {share:.0%} of the {width}x{height} picture{', with a bank zone' * bool(profile.bank)}."]
    if profile.mm_per_px is None:
        return [*lines, "No flat marker sheet was seen, so there is no scale in mm. Reading does not need one."]
    a, b, c, _ = cv2.boxPoints(cv2.minAreaRect(profile.area))
    short_mm, long_mm = sorted(profile.distance_mm(b, corner) or 0 for corner in (a, c))
    lines.append(f"A pixel is {profile.mm_per_px:.3f} mm, and the tray is about {long_mm:.0f} by {short_mm:.0f} mm.")
    if profile.lens is None:
        return [*lines, "The sheet is too small in the picture to measure the lens."]
    return [*lines, f"The lens distorts the picture's corners by {profile.lens:+.1%}."]


def save_drawing(bgr: Array, profile: Profile | None, path: Path) -> None:
    """The picture with the profile's outlines. With none it is saved bare, to read corners from."""
    if path.suffix.lower() not in _PICTURE_SUFFIXES:
        raise CalibrationError(f"{path} cannot hold a picture; give a name that ends in .png or .jpg")
    picture, line_px = bgr.copy(), max(1, max(size_of(bgr)) // 400)
    for polygon, colour in [(profile.tray, SURE_BGR), (profile.bank, UNSURE_BGR)] if profile else []:
        if polygon is not None:
            cv2.polylines(picture, [np.rint(polygon).astype(np.int32)], True, colour, line_px, cv2.LINE_AA)
    write_file(path, cv2.imencode(path.suffix.lower(), picture)[1].tobytes())


def write_file(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        raise CalibrationError(f"{path} cannot be written: {error.strerror}") from error
