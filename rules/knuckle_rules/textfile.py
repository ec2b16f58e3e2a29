"""Reads the text files that people type: moves, decisions and oracle answers."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from knuckle_files import decode_text, text_lines
from knuckle_rules.errors import UnreadableFile

# Room for a million moves; anything larger is the wrong file.
LARGEST_FILE_BYTES = 32 * 2**20

# These look like comments, but skipping one would silently lose the move whose cell it took.
SPREADSHEET_ERROR = re.compile(r'#(?:N/A|DIV/0!|VALUE!|REF!|NUM!|NAME\?|NULL!)(?=[\t,;"]| *$)')


def read_stream(stream: BinaryIO, name: str) -> str:
    data = stream.read(LARGEST_FILE_BYTES + 1)
    if len(data) > LARGEST_FILE_BYTES:
        raise UnreadableFile(f"{name} is larger than the limit of {LARGEST_FILE_BYTES // 2**20} MB.")
    try:
        return decode_text(data)
    except ValueError as error:
        raise UnreadableFile(f"{name} is not a text file. Save it as plain text, in UTF-8 or UTF-16.") from error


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
    return ((number, line) for number, line in text_lines(text) if not is_blank(line))
