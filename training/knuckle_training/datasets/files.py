"""Reads, writes and moves a data set's files, with errors that name them."""

from pathlib import Path

from knuckle_files import decode_text, replacing
from knuckle_training.datasets.errors import DataSetError

MOST_BYTES = 1_000_000_000  # twice the labels of COCO itself


def read_text(path: Path) -> str:
    try:
        if not path.is_file():
            raise DataSetError(f"{path} is missing")
        if path.stat().st_size > MOST_BYTES:
            raise DataSetError(f"{path} is larger than {MOST_BYTES // 10**6} MB; split it")
        return decode_text(path.read_bytes())
    except OSError as error:
        raise DataSetError(f"{path} cannot be opened: {error.strerror}") from error
    except ValueError as error:
        raise DataSetError(f"{path} is not a text file; save it in UTF-8") from error


def write_atomically(path: Path, data: bytes) -> None:
    try:
        with replacing(path) as stream:
            stream.write(data)
    except OSError as error:
        raise DataSetError(f"cannot write {path}: {error.strerror}; what was saved before is whole") from error


def move(path: Path, destination: Path) -> None:
    """Does nothing if the file is not there."""
    try:
        if path.exists():
            destination.parent.mkdir(exist_ok=True)
            path.replace(destination)
    except OSError as error:
        raise DataSetError(f"cannot move {path}: {error.strerror}") from error
