"""Keeps what the watcher has learnt of the rig on disk, so that a table knows it again after a restart."""

import math
from contextlib import suppress
from pathlib import Path

from knuckle_vision.rig.file import load_rig, save_rig
from knuckle_vision.rig.knowledge import Rig

SAVE_EVERY_S = 60.0  # spares an SD card


class StoredRig:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.rig = self._saved = load_rig(path)
        self._saved_s = -math.inf

    def update(self, rig: Rig | None, time_s: float) -> None:
        self.rig = rig or self.rig
        if self.rig is not self._saved and abs(time_s - self._saved_s) >= SAVE_EVERY_S:
            self._saved_s = time_s
            self.save()

    def save(self) -> None:
        """A full disk is the store's to report, and loses nothing here that play does not teach again."""
        if self.rig is not self._saved:
            with suppress(OSError):
                save_rig(self.rig, self._path)
                self._saved = self.rig
