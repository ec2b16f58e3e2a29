"""The CSV file of `knuckle replay --csv`: a row a throw."""

import csv
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from knuckle.spreadsheet import cell
from knuckle_vision.errors import OutputError
from knuckle_vision.reading import Reading

COLUMNS = "file", "time_s", "status", "reason", "values", "total", "confidence", "contact", "player", "result"
SNIFFED_BYTES = 1024


def _is_binary(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return b"\0" in file.read(SNIFFED_BYTES)
    return False


class ThrowLog:
    """Each row is on disk once it is added, so that an interrupted replay keeps its throws."""

    def __init__(self, path: Path) -> None:
        self._path, self._started = path, False
        if _is_binary(path):  # as when the name is forgotten, and a video takes its place
            raise OutputError(f"{path} is not a CSV file, and --csv would overwrite it; give another name")

    def start(self) -> None:
        """Replace any old file. Call it when a video has opened, so that a mistyped name costs nothing."""
        if not self._started:
            self._write(COLUMNS, "w")
            self._started = True

    def add(self, reading: Reading, player: str | None, lines: Sequence[str]) -> None:
        numbers = [value for value in reading.values if isinstance(value, int)]
        total = sum(numbers) if numbers else None
        confidence = min((round(piece.confidence, 4) for piece in reading.pieces), default=None)
        values, time_s = " ".join(map(str, reading.values)), round(reading.time_s or 0, 3)
        row = reading.file, time_s, reading.status, reading.reason, values, total, confidence, reading.contact
        self._write((*row, player, "; ".join(lines)), "a")

    def _write(self, row: Iterable[object], mode: str) -> None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open(mode, encoding="utf-8", errors="replace", newline="") as stream:
                csv.writer(stream).writerow(map(cell, row))
        except OSError as error:
            raise OutputError(f"{self._path} cannot be written: {error.strerror}") from error
