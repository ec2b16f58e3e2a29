"""Splits pictures in two, so that no picture has a near-twin on the other side."""

import base64
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np

from knuckle_models.runtime import Array
from knuckle_training.datasets.picture import Picture

THUMB_PX = 12
LEAST_LIKENESS = 0.97  # correlation of thumbnails: survives saving again, scaling and a change of exposure
MOST_SHIFT = 0.35  # of a piece's size: further than this, it was thrown again


def fingerprint(bgr: Array) -> str:
    thumb = cv2.resize(cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY), (THUMB_PX, THUMB_PX), interpolation=cv2.INTER_AREA)
    return base64.b64encode(thumb.tobytes()).decode()


def split(pictures: Iterable[Picture], share: float) -> tuple[list[Picture], list[Picture]]:
    """The larger part, and the part kept back: as near to `share` as whole families allow. Always the same."""
    pictures = list(pictures)
    wanted = len(pictures) * share
    left = Counter(face for picture in pictures for face in picture.faces)
    kept_back: set[str] = set()
    for family in sorted(families(pictures), key=_shuffled):
        faces = Counter(face for picture in family for face in picture.faces)
        nearer = abs(len(kept_back) + len(family) - wanted) <= abs(len(kept_back) - wanted)
        if nearer and all(left[face] > count for face, count in faces.items()):  # no class goes wholly
            kept_back |= {picture.id for picture in family}
            left -= faces
    return [p for p in pictures if p.id not in kept_back], [p for p in pictures if p.id in kept_back]


def _shuffled(family: list[Picture]) -> bytes:
    return hashlib.sha256(min(picture.id for picture in family).encode()).digest()


def families(pictures: Sequence[Picture]) -> list[list[Picture]]:
    """The pictures, gathered with their groups and near-twins, and with those pictures' own."""
    parents = list(range(len(pictures)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    for first, second in (*_grouped(pictures), *_twins(pictures)):
        parents[root(first)] = root(second)
    gathered = defaultdict(list)
    for index, picture in enumerate(pictures):
        gathered[root(index)].append(picture)
    return list(gathered.values())


def _grouped(pictures: Sequence[Picture]) -> Iterator[tuple[int, int]]:
    firsts: dict[str, int] = {}
    return ((firsts.setdefault(p.group, index), index) for index, p in enumerate(pictures) if p.group)


def _twins(pictures: Sequence[Picture]) -> Iterator[tuple[int, int]]:
    """Under a fixed camera all thumbnails are alike, so twins also have the same faces in the same places."""
    by_faces = defaultdict(list)
    for index, picture in enumerate(pictures):
        by_faces[tuple(sorted(picture.faces)), len(picture.labels)].append(index)
    for indices in by_faces.values():
        thumbs = np.array([_unit_thumb(pictures[index]) for index in indices])
        boxes = np.array([_relative_boxes(pictures[index]) for index in indices])
        for row, index in enumerate(indices):
            alike = np.flatnonzero(thumbs[:row] @ thumbs[row] >= LEAST_LIKENESS)
            yield from ((indices[other], index) for other in alike[_same_places(boxes[alike], boxes[row])])


def _unit_thumb(picture: Picture) -> Array:
    thumb = np.frombuffer(base64.b64decode(picture.fingerprint), np.uint8).astype(np.float32)
    thumb = np.resize(thumb, THUMB_PX**2)
    thumb -= thumb.mean()
    return np.asarray(thumb / max(float(np.linalg.norm(thumb)), 1e-6))


def _relative_boxes(picture: Picture) -> Array:
    boxes = np.reshape([label.box for label in picture.labels], (-1, 4))
    return np.asarray(boxes / np.tile((picture.width, picture.height), 2))


def _same_places(others: Array, boxes: Array) -> Array:
    """For each of `others`, whether it has a box at each of `boxes`."""
    sizes = np.tile(boxes[:, 2:] - boxes[:, :2], 2)
    near = (np.abs(others[:, :, None] - boxes) <= MOST_SHIFT * sizes).all(-1)
    return np.asarray(near.any(1).all(1))
