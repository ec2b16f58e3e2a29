"""Reading from Python. OpenCV and the models load on first use, so that importing knuckle is quick."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from knuckle_vision.errors import InputError
from knuckle_vision.reading import Reading

if TYPE_CHECKING:
    from knuckle_models.runtime import Array
    from knuckle_vision.still.reader import Reader

_Packs = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None


def _reader(pieces: str, threads: int | None, pack: _Packs) -> "Reader":
    folders = [pack] if isinstance(pack, str | os.PathLike) else pack or ()
    return _cached_reader(pieces, threads, tuple((Path(one).absolute(), _version(Path(one))) for one in folders))


def _version(pack: Path) -> tuple[int, int] | None:
    """Differs once a pack has been taught again, since that makes a new folder."""
    try:
        return pack.stat().st_ino, pack.stat().st_mtime_ns
    except OSError:
        return None


@lru_cache(4)
def _cached_reader(pieces: str, threads: int | None, packs: tuple[tuple[Path, object], ...]) -> "Reader":
    from knuckle_vision.still.reader import Reader

    if not packs:
        return Reader(pieces, threads)
    from knuckle_models.packs.pack import Pack, PackError

    try:
        return Reader(pieces, threads, packs=[Pack.load(folder) for folder, _ in packs])
    except PackError as error:
        raise InputError(str(error)) from error


def read(
    picture: "str | os.PathLike[str] | Array",
    pieces: str = "d6",
    *,
    count: int | None = None,
    pack: _Packs = None,
    threads: int | None = None,
) -> Reading:
    """Read a photo, given as a path or as an array of BGR bytes.

    With `count`, any other number of pieces makes the reading unsure. `pack` is a pack's folder, or several.
    Raises InputError for a picture or pack that cannot be used, and ValueError for an unknown kind of piece.
    """
    from knuckle_vision.media.pictures import as_bgr, load_picture

    reader = _reader(pieces, threads, pack)
    if isinstance(picture, str | os.PathLike):
        return replace(reader.read(load_picture(picture), count), file=os.fspath(picture))
    return reader.read(as_bgr(picture), count)


def replay(
    path: str | os.PathLike[str],
    pieces: str = "d6",
    *,
    count: int | None = None,
    fps: float | None = None,
    pack: _Packs = None,
    threads: int | None = None,
) -> Iterator[Reading]:
    """Yield a reading for each throw in a video. `fps` replaces the file's own frame times.

    Raises InputError for a file that cannot be used; for one that is cut short, after the throws before the cut.
    """
    from knuckle_vision.media.video import Video
    from knuckle_vision.motion.watcher import Watcher

    watcher = Watcher(_reader(pieces, threads, pack), count)
    with Video(path, fps, threads) as video:
        throws = (event for _, event in watcher.watch(video) if isinstance(event, Reading))
        yield from (replace(reading, file=os.fspath(path)) for reading in throws)
