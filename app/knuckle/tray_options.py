"""The `--tray` option, which every command that reads pictures takes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from knuckle.terminal import fail

if TYPE_CHECKING:
    from knuckle_calibration import Profile
    from knuckle_models.runtime import Array

TrayOption = Annotated[
    Path | None,
    typer.Option("--tray", metavar="PROFILE", help="Ignore pieces outside this tray; see `knuckle calibrate`."),
]


def open_tray(path: Path | None) -> "Profile | None":
    """The profile that `--tray` names, or a failure that says what is wrong with it."""
    if path is None:
        return None
    from knuckle_calibration import CalibrationError, load_profile

    try:
        return load_profile(path)
    except CalibrationError as error:
        fail(error)


def tray_area(profile: "Profile | None", bgr: "Array", name: object) -> "Array | None":
    """`Reader.area` for this picture. Raises InputError, naming the picture, if the profile is for another shape."""
    if profile is None:
        return None
    from knuckle_calibration import CalibrationError
    from knuckle_vision.errors import InputError

    try:
        return profile.for_size((bgr.shape[1], bgr.shape[0])).area
    except CalibrationError as error:
        raise InputError(f"{name}: {error}") from error
