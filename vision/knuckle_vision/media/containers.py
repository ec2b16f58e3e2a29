"""Tells from a video file's layout that its end is missing. FFmpeg often takes that for an ordinary end."""

import os
from pathlib import Path
from typing import BinaryIO

MOST_CHUNKS = 200_000  # bounds the time that this takes
_MP4_CONTENT = b"mdat", b"moof", b"moov"  # some cameras add data of their own after the last box
_AVI_UNFINISHED = 0, 0xFFFFFFFF


def is_cut_short(path: str | os.PathLike[str], format_name: str) -> bool:
    """Whether a part says that it runs past the end of the file. `format_name` is FFmpeg's."""
    skip = {"mov": _mp4_box, "matroska": _matroska_element, "avi": _avi_chunk}.get(format_name.split(",")[0])
    if skip is None:
        return False
    with Path(path).open("rb") as file:
        start, size = 0, os.fstat(file.fileno()).st_size
        for _ in range(MOST_CHUNKS):
            file.seek(start)
            length, is_content = skip(file)
            start += length
            if not length or start >= size:
                return start > size and is_content
    return False


# Each of these gives the length of the part that starts here, or 0 if it cannot tell, and whether that part matters.


def _mp4_box(file: BinaryIO) -> tuple[int, bool]:
    header = file.read(16)
    length = int.from_bytes(header[:4])
    return int.from_bytes(header[8:]) if length == 1 else length, header[4:8] in _MP4_CONTENT


def _avi_chunk(file: BinaryIO) -> tuple[int, bool]:
    header = file.read(8)
    length = int.from_bytes(header[4:], "little")
    return 0 if length in _AVI_UNFINISHED else 8 + length, header.startswith(b"RIFF")


def _matroska_element(file: BinaryIO) -> tuple[int, bool]:
    """A recording in progress leaves lengths open, and then the parts inside are walked."""
    name, size = _matroska_number(file), _matroska_number(file)
    if not name or not size:
        return 0, False
    all_ones = 2 ** (7 * len(size)) - 1
    length = int.from_bytes(size) & all_ones
    return len(name) + len(size) + (0 if length == all_ones else length), True


def _matroska_number(file: BinaryIO) -> bytes:
    """Its first byte has a leading zero for each further byte."""
    first = file.read(1)
    return first + file.read(8 - first[0].bit_length()) if first.strip(b"\0") else b""
