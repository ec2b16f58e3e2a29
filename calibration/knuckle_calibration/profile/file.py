"""Profiles on disk, however an editor saved them."""

import codecs
import os
import threading
from contextlib import suppress
from pathlib import Path

from knuckle_calibration.errors import CalibrationError
from knuckle_calibration.profile.profile import Profile
from knuckle_calibration.profile.text import format_profile, parse_profile

LARGEST_FILE_BYTES = 500_000


def load_profile(path: str | os.PathLike[str]) -> Profile:
    try:
        if Path(path).exists() and not Path(path).is_file():
            raise CalibrationError("it is not a file; give the profile that `knuckle calibrate` wrote")
        with Path(path).open("rb") as file:
            data = file.read(LARGEST_FILE_BYTES + 1)
        if len(data) > LARGEST_FILE_BYTES:
            raise CalibrationError(f"it is larger than {LARGEST_FILE_BYTES // 1000} kB, which no tray profile is")
        return parse_profile(data.decode(_encoding(data), errors="replace"))
    except FileNotFoundError:
        raise CalibrationError(f"{path} does not exist; make a tray profile with `knuckle calibrate`") from None
    except OSError as error:
        raise CalibrationError(f"{path} cannot be opened: {error.strerror}") from error
    except CalibrationError as error:
        raise CalibrationError(f"{path} cannot be used: {error}") from None


def save_profile(profile: Profile, path: str | os.PathLike[str]) -> None:
    """After a power cut or on a full disk, the file holds either the old profile or the new one."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise CalibrationError(f"{path} is not a file; give a name for the profile, such as tray.txt")
    draft = target.with_name(f".tray-{os.getpid()}-{threading.get_ident()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w", encoding="utf-8") as file:
            file.write(format_profile(profile))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise CalibrationError(f"{path} cannot be written: {error.strerror}") from error


def _encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in data[:2]:  # UTF-16 with no mark
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8-sig"
