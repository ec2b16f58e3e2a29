"""Reads label files however they were saved."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from knuckle_training.datasets.errors import DataSetError

MOST_BYTES = 1_000_000_000  # twice the labels of COCO itself


def read_text(path: Path) -> str:
    try:
        if not path.is_file():
            raise DataSetError(f"{path} is missing")
        if path.stat().st_size > MOST_BYTES:
            raise DataSetError(f"{path} is larger than {MOST_BYTES // 10**6} MB; split it")
        data = path.read_bytes()
    except OSError as error:
        raise DataSetError(f"{path} cannot be opened: {error.strerror}") from error
    for encoding in (json.detect_encoding(data), "cp1252"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\N{ZERO WIDTH NO-BREAK SPACE}", "").rstrip("\x1a")
    raise DataSetError(f"{path} is not a text file; save it in UTF-8")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, each with the number that an editor shows."""
    lines = enumerate(re.split(r"\r*\n|\r", text), 1)
    return ((number, line.strip()) for number, line in lines if line.strip())
