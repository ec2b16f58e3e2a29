"""Made-up pictures, and label files laid out as other programs write them."""

import json

import cv2
import numpy as np
from typer.testing import CliRunner

from knuckle.cli import build_app
from knuckle_training.datasets import By, DataSet, Label, Picture

WIDTH, HEIGHT = 200, 100
BOX = (20, 10, 60, 40)
YOLO_BOX = "0.2 0.25 0.2 0.3"
COCO_BOX = [20, 10, 40, 30]


def pixels(seed, size_wh=(WIDTH, HEIGHT)):
    return cv2.resize(np.random.default_rng(seed).integers(0, 256, (6, 8, 3), np.uint8), size_wh)


def lay_out(folder, files):
    """A number stands for a picture with that seed, a dictionary for JSON, and text or bytes for itself."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, int):
            content = cv2.imencode(path.suffix.lower(), pixels(content))[1].tobytes()
        elif isinstance(content, dict):
            content = json.dumps(content)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def coco(files, annotations, names=("1", "2"), first_id=1, **more):
    """Each annotation is the index of its file, the index of its name, and what else it has."""
    return {
        "images": [{"id": i, "file_name": f, "width": WIDTH, "height": HEIGHT} for i, f in enumerate(files, first_id)],
        "categories": [{"id": i, "name": name} for i, name in enumerate(names, first_id)],
        "annotations": [
            {"id": i, "image_id": file + first_id, "category_id": name + first_id, "bbox": COCO_BOX} | rest
            for i, (file, name, rest) in enumerate(annotations, first_id)
        ],
    } | more


def add(dataset, seed, *values, kind="d6", by=By.PERSON, **fields):
    labels = tuple(Label(kind, value, (5 + 35 * i, 10, 35 + 35 * i, 40), by) for i, value in enumerate(values))
    fields = {"name": f"{seed}.jpg", "labels": labels, "confirmed": by is not By.MODEL} | fields
    return dataset.add(pixels(seed), Picture(**fields))[0]


def boxes(folder):
    return {picture.name: [(label.value, label.box) for label in picture.labels] for picture in DataSet.open(folder)}


def knuckle(*arguments):
    return CliRunner().invoke(build_app(), [*map(str, arguments)], catch_exceptions=False)
