"""Renaming, merging and removing by `knuckle dataset`."""

import json

import pytest

from knuckle_training.datasets import DataSet, Face
from tests.datasets.support import add, boxes, knuckle


@pytest.fixture
def folder(dataset):
    dataset.name_classes("d20", ["1", "2O", "19"])
    add(dataset, 1, "1", "2O", kind="d20")
    add(dataset, 2, "19", kind="d20", unboxed=(Face("d20", "2O"),))
    add(dataset, 3, "1", "6")
    return dataset.folder


def faces(folder):
    return sorted(":".join(face) for picture in DataSet.open(folder) for face in picture.faces)


@pytest.mark.parametrize(
    ("words", "kinds", "after"),
    [
        ("rename d20:2O 20", {"d20": ("1", "20", "19"), "d6": ("1", "6")}, "d20:1 d20:19 d20:20 d20:20 d6:1 d6:6"),
        ("merge D20:2o 19", {"d20": ("1", "19"), "d6": ("1", "6")}, "d20:1 d20:19 d20:19 d20:19 d6:1 d6:6"),
        ("merge d20:2O d6:6", {"d20": ("1", "19"), "d6": ("1", "6")}, "d20:1 d20:19 d6:1 d6:6 d6:6 d6:6"),
        ("rename d6 Cube", {"d20": ("1", "2O", "19"), "cube": ("1", "6")}, "cube:1 cube:6 d20:1 d20:19 d20:2O d20:2O"),
        ("merge d6 d20", {"d20": ("1", "2O", "19", "6")}, "d20:1 d20:1 d20:19 d20:2O d20:2O d20:6"),
        ("remove d20:2O", {"d20": ("1", "19"), "d6": ("1", "6")}, "d20:1 d20:19 d6:1 d6:6"),
        ("remove d20", {"d6": ("1", "6")}, "d6:1 d6:6"),
    ],
)
def test_labels_follow_their_class(folder, words, kinds, after):
    verb, *names = words.split()
    assert knuckle("dataset", verb, folder, *names, "--yes").exit_code == 0
    assert (DataSet.open(folder).kinds, faces(folder)) == (kinds, after.split())


def test_a_removed_class_leaves_its_boxes_and_its_pictures_wait_again(folder):
    before = boxes(folder)["1.jpg"]
    assert "2 labels in 2 pictures" in knuckle("dataset", "remove", folder, "d20:2O", "--yes").stdout
    assert boxes(folder)["1.jpg"] == [before[0], (None, before[1][1])]
    assert [picture.name for picture in DataSet.open(folder) if picture.confirmed] == ["3.jpg"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("rename d20:2O 19 --yes", "dataset merge"),
        ("merge d20:2O 20 --yes", "dataset rename"),
        ("rename d20:7 8 --yes", "it has 1, 2O, 19"),
        ("rename d20 d6:1 --yes", "a kind a kind"),
        ("remove d8 --yes", "its kinds are d20, d6"),
        ("remove d20", "Go on?"),
    ],
)
def test_nothing_changes_after_a_slip_or_without_a_yes(folder, words, said):
    before, (verb, *names) = faces(folder), words.split()
    result = knuckle("dataset", verb, folder, *names)
    assert result.exit_code != 0
    assert said in " ".join(result.output.split())
    assert faces(folder) == before


def test_the_classes_are_listed_with_their_counts(folder):
    rows = [*map(json.loads, knuckle("dataset", "classes", folder, "--json").stdout.splitlines())]
    assert rows[1] == {"kind": "d20", "value": "2O", "confirmed": 2, "proposed": 0}
