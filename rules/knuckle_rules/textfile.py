"""Reads the text files that people type: moves, decisions and oracle answers."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from knuckle_rules.errors import UnreadableFile

# Room for a million moves; anything larger is the wrong file.
LARGEST_FILE_BYTES = 32 * 2**20

# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# These look like comments, but skipping one would silently lose the move whose cell it took.
SPREADSHEET_ERROR = re.compile(r'#(?:N/A|DIV/0!|VALUE!|REF!|NUM!|NAME\?|NULL!)(?=[\t,;"]| *$)')
_INVISIBLE = dict.fromkeys(map(ord, "\N{ZERO WIDTH NO-BREAK SPACE}\N{ZERO WIDTH SPACE}\x1a"))
_LINE_END = re.compile(r"(?<!\r)\r*+\n|\r")  # a run of returns is scanned once, and not again from each of them
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")


def _encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    if data.count(0) > len(data) // 4:  # UTF-16 without a mark: Latin text leaves every other byte zero
        return ("utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be",)
    return ("utf-8", "cp1252")


def read_stream(stream: BinaryIO, name: str) -> str:
    data = stream.read(LARGEST_FILE_BYTES + 1)
    if len(data) > LARGEST_FILE_BYTES:
        raise UnreadableFile(f"{name} is larger than the limit of {LARGEST_FILE_BYTES // 2**20} MB.")
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding).translate(_INVISIBLE)
        except UnicodeDecodeError:
            continue
        if not _CONTROL.search(text):
            return text
    raise UnreadableFile(f"{name} is not a text file. Save it as plain text, in UTF-8 or UTF-16.")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return read_stream(stream, str(path))
    except OSError as error:
        raise UnreadableFile(f"Cannot read {path}: {error.strerror}. Give the path of a text file.") from error
    except UnreadableFile:
        raise
    except ValueError as error:
        raise UnreadableFile(f"{str(path)!r} is not a path. Give the path of a text file.") from error


def is_blank(line: str) -> bool:
    """Whether a line holds nothing but separators, a spreadsheet's empty cells or a comment."""
    rest = re.sub(r"^[\s,;]+", "", line.replace('""', ""))
    return not rest or (rest.startswith("#") and not SPREADSHEET_ERROR.match(rest))


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that say something, each with the number that an editor shows."""
    for number, line in enumerate(_LINE_END.split(text), start=1):
        if not is_blank(line):
            yield number, line.strip()
