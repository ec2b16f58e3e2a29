"""A data set on disk."""

import errno
import json
import os
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from knuckle_training.datasets import UNNAMED_KIND, By, DataSet, DataSetError, Face, Label, Picture
from tests.datasets.support import BOX, add, lay_out, pixels


def test_what_is_saved_is_found_again(dataset):
    label = Label("pig", "snouter", BOX, By.MODEL, 0.75, ((20, 10), (60, 10), (40, 40)))
    picture = add(dataset, 1, labels=(label,), unboxed=(Face("pig", "trotter"),), confirmed=False, group="clip")
    again = DataSet.open(dataset.folder)
    assert list(again) == [picture]
    assert again.kinds == {"pig": ("snouter", "trotter")}


def test_a_duplicate_is_known_by_its_pixels_and_keeps_its_labels(dataset, tmp_path):
    lay_out(tmp_path, {"a.png": 1, "b.bmp": 1, "c.png": 2})
    first, _ = dataset.add(tmp_path / "a.png", Picture("a.png", confirmed=True))
    assert dataset.add(tmp_path / "b.bmp", Picture("b.bmp")) == (first, False)
    assert dataset.add(tmp_path / "c.png", Picture("a.png"))[1]


def test_a_turned_photo_is_kept_upright_and_both_copies_are_known_again(dataset, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(pixels(1)).save(tmp_path / "phone.jpg", exif=exif)
    picture, _ = dataset.add(tmp_path / "phone.jpg", Picture("phone.jpg"))
    assert cv2.imread(str(dataset.path(picture)), cv2.IMREAD_UNCHANGED).shape == (200, 100, 3)
    assert not dataset.add(tmp_path / "phone.jpg", Picture("again"))[1]
    assert not dataset.add(dataset.path(picture), Picture("copy"))[1]


def test_only_what_is_confirmed_is_given_out(dataset):
    add(dataset, 1, "3", by=By.MODEL)
    half = add(dataset, 2, "4", "5", by=By.MODEL)
    dataset.save(replace(half, labels=(replace(half.labels[0], by=By.PERSON), half.labels[1])))
    add(dataset, 3, "skull", kind=UNNAMED_KIND)
    add(dataset, 4, "snouter", kind="pig")
    assert [picture.faces for picture in dataset.confirmed("d6")] == [[("d6", "4")], [("d6", "skull")]]


def test_a_full_disk_leaves_the_labels_as_they_were(dataset, monkeypatch):
    picture = add(dataset, 1, "3")

    def fsync(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(DataSetError, match="No space left"):
        dataset.save(replace(picture, labels=()))
    assert list(dataset) == list(DataSet.open(dataset.folder)) == [picture]
    assert len(list((dataset.folder / "labels").iterdir())) == 1


@pytest.mark.parametrize("damage", [{"file": "../../secret.jpg"}, {"width": 3}, {"labels": "none"}, {"sureness": 7}])
def test_a_damaged_label_file_is_named_and_never_overwritten(dataset, damage):
    picture, whole = add(dataset, 1, "3"), add(dataset, 2, "4")
    path = dataset.folder / "labels" / f"{picture.id}.json"
    path.write_text(text := json.dumps(json.loads(path.read_text()) | damage))
    again = DataSet.open(dataset.folder)
    assert list(again) == [whole]
    assert path.name in again.faults[0]
    with pytest.raises(DataSetError, match="damaged"):
        add(again, 1, "5")
    assert path.read_text() == text


def test_a_newer_format_is_refused(tmp_path):
    with pytest.raises(DataSetError, match="format 2; upgrade"):
        DataSet.open(lay_out(tmp_path, {"dataset.json": {"format": 2, "kinds": []}}))


def test_a_folder_of_other_things_is_not_taken_over(tmp_path):
    with pytest.raises(DataSetError, match="not empty"):
        DataSet.open(lay_out(tmp_path, {"holiday.jpg": 1}), create=True)


def test_two_programs_keep_each_others_classes(dataset):
    other = DataSet.open(dataset.folder)
    dataset.name_classes("d20", ["1"])
    other.name_classes("runes", ["fehu"])
    assert DataSet.open(dataset.folder).kinds == {"d20": ("1",), "runes": ("fehu",)}


def test_a_lost_picture_comes_back_when_it_is_added_again(dataset):
    picture = add(dataset, 1, "3")
    before = dataset.load(picture)
    dataset.path(picture).unlink()
    assert add(dataset, 1) == picture
    assert np.array_equal(dataset.load(picture), before)
