"""Reads many photos, going on past those that cannot be used."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

import cv2

from knuckle.reading_options import in_words
from knuckle.terminal import complain
from knuckle.tray_options import tray_area
from knuckle_calibration import Profile
from knuckle_models.runtime import Array
from knuckle_vision.drawing import annotated
from knuckle_vision.errors import InputError
from knuckle_vision.pictures import find_pictures, load_picture
from knuckle_vision.reader import Reader
from knuckle_vision.reading import Reading, Status


class PhotoBatch:
    """Iterate over it for the readings. Each problem goes to standard error, and sets `failed`."""

    def __init__(self, reader: Reader, names: Sequence[str], count: int | None, annotate: Path | None, tray: Profile | None) -> None:
        self.failed = False
        self._reader, self._count, self._annotate, self._tray = reader, count, annotate, tray
        self._files = list(find_pictures(names))
        self._taken = {Path(file).resolve() for file in self._files} if annotate else set()

    def __len__(self) -> int:
        return len(self._files)

    def __iter__(self) -> Iterator[Reading]:
        return map(self._read, self._files)

    def _read(self, file: str) -> Reading:
        try:
            bgr = load_picture(file)
            self._reader.area = tray_area(self._tray, bgr, file)
        except InputError as error:
            self._complain(error)
            return Reading(Status.ERROR, reason=str(error), file=file)
        reading = replace(self._reader.read(bgr, self._count), file=file)
        if self._annotate is not None:
            self._save(annotated(bgr, reading, [in_words(reading)]), self._annotate, Path(file))
        return reading

    def _save(self, bgr: Array, folder: Path, source: Path) -> None:
        """Under the photo's own name, or a numbered one, so that no photo and no earlier result is overwritten."""
        suffix = ".png" if source.suffix.lower() == ".png" else ".jpg"
        paths = (folder / f"{source.stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
        path = next(path for path in paths if path.resolve() not in self._taken and not self._is_a_photo(path, source))
        self._taken.add(path.resolve())
        try:
            folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(cv2.imencode(suffix, bgr)[1].tobytes())
        except OSError as error:
            self._complain(f"{path} cannot be written: {error.strerror}")

    @staticmethod
    def _is_a_photo(path: Path, source: Path) -> bool:
        """What lies beside the originals is taken to be one of them."""
        return path.exists() and path.parent.samefile(source.parent)

    def _complain(self, problem: object) -> None:
        self.failed = True
        complain(problem)
