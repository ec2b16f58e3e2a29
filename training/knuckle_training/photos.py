"""Real labelled photos, from a folder with a `labels.jsonl`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from knuckle_models.segmenter import RAYS
from knuckle_training.datasets.formats import jsonl
from knuckle_training.datasets.formats.listing import Entry
from knuckle_training.errors import TrainingError
from knuckle_training.scenes import Label, Scene, encode_picture
from knuckle_vision.errors import InputError
from knuckle_vision.media.pictures import load_picture

LABELS_FILE = "labels.jsonl"


@dataclass(frozen=True)
class Photo:
    scene: Scene
    source: str
    credit: str


def load_photos(folder: Path) -> Iterator[Photo]:
    listing = jsonl.read_files([folder / LABELS_FILE], lambda name, home: home / name)
    if listing.faults:
        raise TrainingError(listing.faults[0])
    try:
        yield from (_photo(entry, folder.name) for entry in listing.entries)
    except InputError as error:
        raise TrainingError(str(error)) from error


def _photo(entry: Entry, home: str) -> Photo:
    bgr, labels = load_picture(entry.path), []
    for mark in entry.marks:
        if mark.box is None or mark.name.kind is None:
            raise InputError(f'{mark.where}: a photo needs a "kind", and "boxes" unless it is a "crop" of one piece')
        start, end = np.reshape(mark.box, (2, 2)) * (bgr.shape[1::-1] if mark.frame_wh else 1)
        oval = (RAYS * (end - start) + start + end) / 2
        value = int(mark.name.name) if mark.name.name.isdecimal() else mark.name.name
        labels.append(Label(mark.name.kind, value, oval.astype(np.float32)))
    scene = Scene(encode_picture(bgr), tuple(labels), rendered=False, complete=not (entry.partial or entry.crop))
    return Photo(scene, entry.source or home, entry.credit or home)
