"""Keeps solved tables on disk, so that each is worked out once."""

import hashlib
import os
import zipfile
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from platformdirs import user_cache_path

from knuckle_files import replacing

if TYPE_CHECKING:  # numpy is slow to import, and most games never need it
    from numpy.typing import NDArray

# Raise this when a table's layout or a solver's answer changes; older files are then never read.
FORMAT_VERSION = 2


def cache_folder() -> Path:
    return Path(os.environ.get("KNUCKLE_CACHE") or user_cache_path("knuckle")) / f"solved-v{FORMAT_VERSION}"


def cached_table(key: object, solve: Callable[[], "NDArray[Any]"]) -> "NDArray[Any]":
    """The table for `key`, whose repr must describe it fully. A damaged or unwritable cache only costs time."""
    import numpy as np

    path = cache_folder() / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:24]}.npz"
    # The archive's checksum catches a file that was cut short or altered.
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return np.asarray(np.load(BytesIO(archive.read("table.npy"))))
    table = solve()
    with suppress(OSError), replacing(path) as stream:
        np.savez(stream, table=table)
    return table
