"""Standard output and error that take any text, and say so when they cannot be written."""

import io
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class StdoutError(OSError):
    """Standard output did not take what was written to it."""


class _Stdout(io.FileIO):
    def write(self, data: "ReadableBuffer") -> int:
        try:
            return super().write(data)
        except OSError as error:
            raise StdoutError(error.errno, error.strerror) from error


def prepare_streams() -> None:
    """A file or a pipe gets UTF-8 on every system. A terminal keeps its encoding, and gets escapes for the rest."""
    original = sys.__stdout__
    if sys.stdout is None:  # it was closed; in its place goes a file that refuses every write, too
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(_Stdout(os.open(os.devnull, os.O_RDONLY), "w")))
    elif original is not None and not original.isatty() and sys.stdout == original:
        raw = _Stdout(original.fileno(), "w", closefd=False)
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(raw), line_buffering=original.write_through)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


def discard_stdout() -> None:
    """Python would try what is left again as it exits, and complain in its own words."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
