"""A data set being labelled: every change goes through here, to the disk, the worklist and the undo list."""

import threading
import zlib
from collections import deque
from collections.abc import Sequence

from knuckle.labelling.changes import Change, CropLabel
from knuckle.labelling.kinds import as_spelled
from knuckle.labelling.worklist import Worklist
from knuckle_training.datasets import DataSet, DataSetError, Picture
from knuckle_training.datasets.pixels import Pixels

MOST_UNDOS = 500
TIDIED = 3  # pictures that are remembered for the boxes deleted from them
ON_SHOW = 4  # the pictures shown last may be on somebody's screen, so no model changes them


class Stale(DataSetError):
    """The page acted on a picture that has changed or gone since it was shown."""


def revision(picture: Picture) -> int:
    """Differs whenever what the page shows of the labels does, and outlasts a restart."""
    labels = [(label.kind, label.value, *map(float, label.box)) for label in picture.labels]
    return zlib.crc32(repr((labels, picture.contact)).encode())


class Session:
    """Hold `lock` to read `dataset` or `worklist` while others may be changing them."""

    def __init__(self, dataset: DataSet) -> None:
        self.dataset, self.worklist = dataset, Worklist(dataset)
        self.lock = threading.RLock()
        self._undos: deque[list[Picture]] = deque(maxlen=MOST_UNDOS)
        self._on_show: deque[str] = deque(maxlen=ON_SHOW)
        self._tidied: deque[str] = deque(maxlen=TIDIED)

    @property
    def can_undo(self) -> bool:
        return bool(self._undos)

    def picture(self, picture_id: str) -> Picture:
        if (picture := self.dataset.get(picture_id)) is None:
            raise Stale("That picture is no longer in the set.")
        return picture

    def show(self, picture_id: str) -> Picture:
        with self.lock:
            if picture_id not in self._on_show:
                self._on_show.append(picture_id)
            return self.picture(picture_id)

    def is_on_show(self, picture_id: str) -> bool:
        return picture_id in self._on_show

    def tidied(self) -> list[Picture]:
        """The latest pictures that lost a proposed box and are confirmed."""
        return [picture for picture in map(self.dataset.get, self._tidied) if picture and picture.confirmed]

    def next_id(self) -> str | None:
        with self.lock:
            return next(iter(self.worklist), None)

    def skip(self, picture_id: str) -> None:
        with self.lock:
            self.worklist.skip(self.picture(picture_id))

    def add(self, pixels: Pixels, picture: Picture) -> None:
        with self.lock:
            if self.dataset.get(pixels.digest()) is None:
                self.worklist.add(self.dataset.add(pixels, as_spelled(self.dataset, picture))[0])

    def change(self, picture_id: str, seen_revision: int, change: Change) -> None:
        with self.lock:
            before = self.picture(picture_id)
            if revision(before) != seen_revision:
                raise Stale("This picture was changed elsewhere. Here it is as it is now.")
            self._save_change(self._checked(change.apply(before)))
            self._undos.append([before])

    def judge(self, verdicts: Sequence[CropLabel]) -> None:
        """All of them are one step to undo."""
        with self.lock:
            after: dict[str, Picture] = {}
            for verdict in verdicts:
                if picture := after.get(verdict.picture) or self.dataset.get(verdict.picture):
                    after[picture.id] = self._checked(verdict.apply(picture))
            if after:
                self._undos.append([*map(self.picture, after)])
            for picture in after.values():
                self._save_change(picture)

    def discard(self, picture_id: str) -> None:
        with self.lock:
            picture = self.picture(picture_id)
            self.dataset.remove(picture)
            self.worklist.remove(picture)
            self._undos.append([picture])

    def undo(self) -> str:
        """Take back the last change, and give the id of a picture that it touched."""
        with self.lock:
            if not self._undos:
                raise DataSetError("There is nothing to undo.")
            for picture in self._undos[-1]:
                self._save(picture)
            return self._undos.pop()[0].id

    def propose(self, before: Picture, after: Picture) -> bool:
        """Store a model's work on `before`, unless a person has changed the picture meanwhile."""
        with self.lock:
            unchanged = self.dataset.get(before.id) is before
            if unchanged and after != before:
                self._save(as_spelled(self.dataset, after))
            return unchanged

    def _checked(self, picture: Picture) -> Picture:
        for label in picture.labels:
            values = self.dataset.kinds.get(label.kind)
            if values is None or label.value not in (None, *values):
                raise DataSetError(f"The set has no class {label.value!r} of the kind {label.kind!r}.")
        return picture

    def _save_change(self, picture: Picture) -> None:
        lost_a_box = len(picture.labels) < len(self.picture(picture.id).labels)
        self._save(picture)
        if lost_a_box and picture.id not in self._tidied:
            self._tidied.append(picture.id)

    def _save(self, picture: Picture) -> None:
        before = self.dataset.get(picture.id)
        if before is None:
            self.dataset.restore(picture)
        else:
            self.dataset.save(picture)
            self.worklist.remove(before)
        self.worklist.add(picture)
