"""Keeps a command from writing over the files that it reads."""

import os
from collections.abc import Iterable
from pathlib import Path

from knuckle.console.terminal import WRONG_USAGE, fail


def keep_apart(outputs: Iterable[Path | None], inputs: Iterable[Path | str | None]) -> None:
    """Fail as wrong usage if an output is one of the inputs, or another output, under any name."""
    used = {_identity(path) for path in inputs if path}
    for path in filter(None, outputs):
        if _identity(path) in used:
            fail(f"Writing {path} would overwrite a file that this command uses. Choose another name.", WRONG_USAGE)
        used.add(_identity(path))


def _identity(path: Path | str) -> object:
    try:
        status = Path(path).stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
