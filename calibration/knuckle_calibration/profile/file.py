"""Profiles on disk, however an editor saved them."""

import os
from pathlib import Path

from knuckle_calibration.errors import CalibrationError
from knuckle_calibration.profile.profile import Profile
from knuckle_calibration.profile.text import format_profile, parse_profile
from knuckle_files import decode_text, replacing

LARGEST_FILE_BYTES = 500_000


def load_profile(path: str | os.PathLike[str]) -> Profile:
    try:
        if Path(path).exists() and not Path(path).is_file():
            raise CalibrationError("it is not a file; give the profile that `knuckle calibrate` wrote")
        with Path(path).open("rb") as file:
            data = file.read(LARGEST_FILE_BYTES + 1)
        if len(data) > LARGEST_FILE_BYTES:
            raise CalibrationError(f"it is larger than {LARGEST_FILE_BYTES // 1000} kB, which no tray profile is")
        return parse_profile(decode_text(data))
    except FileNotFoundError:
        raise CalibrationError(f"{path} does not exist; make a tray profile with `knuckle calibrate`") from None
    except OSError as error:
        raise CalibrationError(f"{path} cannot be opened: {error.strerror}") from error
    except (CalibrationError, ValueError) as error:
        raise CalibrationError(f"{path} cannot be used: {error}") from None


def save_profile(profile: Profile, path: str | os.PathLike[str]) -> None:
    """After a power cut or on a full disk, the file holds either the old profile or the new one."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise CalibrationError(f"{path} is not a file; give a name for the profile, such as tray.txt")
    try:
        with replacing(target) as stream:
            stream.write(format_profile(profile).encode())
    except OSError as error:
        raise CalibrationError(f"{path} cannot be written: {error.strerror}") from error
