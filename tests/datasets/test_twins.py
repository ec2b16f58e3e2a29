"""What stays together when pictures are split."""

import cv2

from knuckle_training.datasets import By, Label, Picture, split
from knuckle_training.datasets.twins import families
from tests.datasets.support import add, pixels


def test_the_share_is_kept_back_and_always_the_same_pictures(dataset):
    pictures = [add(dataset, seed, "3") for seed in range(20)]
    train, val = split(pictures, 0.2)
    assert (len(train), len(val)) == (16, 4)
    assert set(split(reversed(pictures), 0.2)[1]) == set(val)


def test_a_video_stays_on_one_side(dataset):
    train, val = split([add(dataset, seed, "3", group=f"video {seed % 5}") for seed in range(20)], 0.2)
    assert len(val) == 4
    assert not {picture.group for picture in train} & {picture.group for picture in val}


def test_a_smaller_darker_copy_is_a_twin_but_another_throw_under_the_same_camera_is_not(dataset):
    def throw(name, left, scale=1.0):
        bgr = cv2.rectangle(pixels(0), (left, 40), (left + 8, 48), (255, 255, 255), -1)
        label = Label("d6", "3", tuple(scale * side for side in (left, 40, left + 8, 48)), By.PERSON)
        copy = cv2.convertScaleAbs(cv2.resize(bgr, None, fx=scale, fy=scale), alpha=scale)
        return dataset.add(copy, Picture(name, (label,), confirmed=True))[0]

    found = families([throw("first", 20), throw("other", 90), throw("copy", 20, 0.7)])
    assert [[picture.name for picture in family] for family in found] == [["first", "copy"], ["other"]]


def test_no_class_is_kept_back_wholly(dataset):
    train, val = split([add(dataset, seed, str(min(seed, 5))) for seed in range(10)], 0.4)
    assert {picture.faces[0].value for picture in train} == set("012345")
    assert len(val) == 4
