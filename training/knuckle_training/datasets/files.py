"""Writes and moves files so that a crash leaves the old state or the new one."""

import contextlib
import os
import secrets
from pathlib import Path

from knuckle_training.datasets.errors import DataSetError


def write_atomically(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise DataSetError(f"cannot write {path}: {error.strerror}; what was saved before is whole") from error
    _flush_folder(path.parent)


def move(path: Path, destination: Path) -> None:
    """Does nothing if the file is not there."""
    try:
        if path.exists():
            destination.parent.mkdir(exist_ok=True)
            path.replace(destination)
    except OSError as error:
        raise DataSetError(f"cannot move {path}: {error.strerror}") from error


def _flush_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):  # Windows and some network drives cannot
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
