"""Whatever a label file holds, importing it gives a whole data set or a DataSetError."""

import copy
import json
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from knuckle_training.datasets import DataSet, DataSetError, Format, export_labels, import_labels
from tests.datasets.support import BOX, YOLO_BOX, coco, lay_out

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
quickly = settings(max_examples=int(os.environ.get("KNUCKLE_FUZZ", 40)), derandomize=True, deadline=None, database=None)

WORDS = st.sampled_from(
    ["a.png", "../a.png", "", " ", "1", "d6:", "d6:1", "\0", "\ud800", "x" * 300, "/", "apart", "crop"]
)
NUMBERS = st.floats() | st.integers(-3, 300) | st.sampled_from([1e308, -1e308, 5e-324, 10**400])
LEAVES = st.none() | st.booleans() | NUMBERS | WORDS | st.text(max_size=4)
JUNK = (
    NUMBERS | WORDS | st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(WORDS, inner), max_leaves=8)
)

SHAPES = [{"segmentation": [[1, 1, 9, 1, 5, 9], [20, 1, 29, 1, 25, 9]]}, {"attributes": {"rotation": 30}}]
COCO = coco(["a.png"], [(0, 0, shape) for shape in SHAPES], info={"contributor": ""})
LINE = {
    "file": "a.png",
    "kind": "d6",
    "values": [1, 2],
    "boxes": [[*BOX, 1]],
    "tags": [],
    "contact": "apart",
    "repo": "",
}
YAML = {"names": ["1", "2"], "nc": 2, "kinds": ["d6", "d6"]}


def places(value, path=()):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield (*path, key)
        yield from places(value[key], (*path, key))


@st.composite
def damaged(draw, whole):
    value = copy.deepcopy(whole)
    for _ in range(draw(st.integers(1, 2))):
        *path, last = draw(st.sampled_from(list(places(value))))
        holder = value
        for key in path:
            holder = holder[key]
        holder[last] = draw(JUNK)
    return json.dumps(value)


def check(files):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        try:
            report = import_labels(lay_out(folder / "in", {"a.png": 1} | files), folder / "set")
        except DataSetError as error:
            assert str(folder / "in") in str(error)
            assert "\n" not in str(error)
            return
        dataset = DataSet.open(folder / "set")
        assert (dataset.faults, len(dataset)) == ([], report.pictures)
        assert sum(len(picture.faces) for picture in dataset) == report.faces.total()
        if any(picture.labels and not picture.unboxed for picture in dataset):
            assert export_labels(dataset, folder / "out", Format.COCO).labels == report.faces.total()


@quickly
@given(damaged(COCO), st.sampled_from(["a.json", "result.json"]))
@example("[" * 100_000, "result.json")
def test_coco(text, name):
    check({name: text})


@quickly
@given(damaged(LINE))
def test_jsonl(text):
    check({"labels.jsonl": text})


@quickly
@given(damaged(YAML) | st.text("names:[]{}-&*!, \n01'", max_size=30).map("names: {}".format))
@example("names: &a [*a]")
@example("names: " + "[" * 2000)
def test_data_yaml(text):
    check({"data.yaml": text, "a.txt": f"0 {YOLO_BOX}"})


@quickly
@given(st.lists(st.floats(-1, 2) | NUMBERS, max_size=10).map(lambda row: " ".join(map(str, [0, *row]))) | st.binary())
def test_yolo_rows(row):
    check({"classes.txt": "1", "a.txt": row})


@quickly
@given(st.binary(max_size=20))
def test_classes_txt(data):
    check({"classes.txt": data, "a.txt": f"0 {YOLO_BOX}"})
