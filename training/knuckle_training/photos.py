"""Real labelled photos, from a folder with a `labels.jsonl`."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from knuckle_models.segmenter import RAYS
from knuckle_training.errors import TrainingError
from knuckle_training.scenes import Label, Scene, encode_picture
from knuckle_vision.errors import InputError
from knuckle_vision.media.pictures import load_picture

LABELS_FILE = "labels.jsonl"
PARTLY_LABELLED_TAGS = {"crop", "incomplete", "may-have-symbol-dice"}


@dataclass(frozen=True)
class Photo:
    scene: Scene
    source: str
    credit: str


def load_photos(folder: Path) -> Iterator[Photo]:
    path = folder / LABELS_FILE
    try:
        data = path.read_bytes()
        lines = data.decode(json.detect_encoding(data)).splitlines()
    except (OSError, UnicodeError) as error:
        raise TrainingError(f"cannot read {path}; a folder of real photos needs a {LABELS_FILE}") from error
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield _photo(folder, json.loads(line))
            except KeyError as error:
                raise TrainingError(f"{path}, line {number}: {error} is missing") from error
            except (InputError, ValueError, TypeError) as error:
                raise TrainingError(f"{path}, line {number}: {error}") from error


def _photo(folder: Path, row: dict[str, Any]) -> Photo:
    bgr = load_picture(folder / row["file"])
    if "boxes" in row:
        boxes = row["boxes"]
    elif len(row["values"]) == 1 and "crop" in row.get("tags", ()):
        boxes = [[0, 0, bgr.shape[1], bgr.shape[0], row["values"][0]]]
    else:
        raise ValueError('a photo needs "boxes", unless it is tagged "crop" and shows one piece')
    labels = []
    for left, top, right, bottom, value in boxes:
        oval = RAYS * (right - left, bottom - top) / 2 + ((left + right) / 2, (top + bottom) / 2)
        labels.append(Label(row["kind"], value, oval.astype(np.float32)))
    complete = not PARTLY_LABELLED_TAGS & set(row.get("tags", ()))
    source = row.get("repo", folder.name)
    labellers = "model-labelled" if row.get("labelled_by") == "model" else "labelled by its authors"
    credit = f"{source} ({row.get('licence', 'no licence stated')}), {labellers}"
    return Photo(Scene(encode_picture(bgr), tuple(labels), rendered=False, complete=complete), source, credit)
