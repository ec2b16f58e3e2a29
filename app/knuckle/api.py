"""Reading from Python. OpenCV and the models load on first use, so that importing knuckle is quick."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from knuckle_vision.reading import Reading

if TYPE_CHECKING:
    from knuckle_models.runtime import Array
    from knuckle_vision.reader import Reader


@lru_cache(4)
def _reader(pieces: str, threads: int | None) -> "Reader":
    from knuckle_vision.reader import Reader

    return Reader(pieces, threads)


def read(
    picture: "str | os.PathLike[str] | Array",
    pieces: str = "d6",
    *,
    count: int | None = None,
    threads: int | None = None,
) -> Reading:
    """Read a photo, given as a path or as an array of BGR bytes.

    With `count`, any other number of pieces makes the reading unsure.
    Raises InputError for a picture that cannot be used, and ValueError for an unknown kind of piece.
    """
    from knuckle_vision.pictures import as_bgr, load_picture

    reader = _reader(pieces, threads)
    if isinstance(picture, str | os.PathLike):
        return replace(reader.read(load_picture(picture), count), file=os.fspath(picture))
    return reader.read(as_bgr(picture), count)


def replay(
    path: str | os.PathLike[str],
    pieces: str = "d6",
    *,
    count: int | None = None,
    fps: float | None = None,
    threads: int | None = None,
) -> Iterator[Reading]:
    """Yield a reading for each throw in a video. `fps` replaces the file's own frame times.

    Raises InputError for a file that cannot be used; for one that is cut short, after the throws before the cut.
    """
    from knuckle_vision.video import Video
    from knuckle_vision.watcher import Watcher

    watcher = Watcher(_reader(pieces, threads), count)
    with Video(path, fps, threads) as video:
        yield from (replace(reading, file=os.fspath(path)) for _, reading in watcher.watch(video) if reading)
