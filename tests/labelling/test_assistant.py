"""How proposals follow what a person has confirmed."""

from dataclasses import replace

import cv2
import numpy as np

from knuckle.labelling.proposals import proposed
from knuckle_training.datasets import By, DataSet, Label, Picture
from knuckle_training.datasets.formats.listing import corners
from tests.labelling.support import THROWS, Page, first_throw
from tests.table.support import reading

LAMP = (150, 20, 190, 60)


def add_rune(dataset, number, letter, by=By.MODEL, with_lamp=False):
    """A tile with a letter on it, somewhere new each time, and a lamp that is always in the same place."""
    bgr, left = np.full((100, 200, 3), (60, 90, 30), np.uint8), 10 + 7 * number
    box = left, 30, left + 40, 70
    cv2.rectangle(bgr, box[:2], box[2:], (230, 230, 230), -1)
    cv2.putText(bgr, letter, (left + 9, 61), cv2.FONT_HERSHEY_SIMPLEX, 1, (20, 20, 20), 3)
    cv2.circle(bgr, (170, 40), 18, (90, 200, 250), -1)
    labels = [Label("runes", None if by is By.MODEL else letter, box, by, outline=corners(box))]
    labels += [Label("runes", None, LAMP, outline=corners(LAMP))] * with_lamp
    return dataset.add(bgr, Picture(f"{number}{letter}", tuple(labels), confirmed=by is not By.MODEL, sureness=0))[0]


def test_a_new_kind_gets_values_once_a_few_crops_of_each_class_are_confirmed(dataset):
    waiting = [add_rune(dataset, 8 + number, letter) for number, letter in enumerate("XOOX")]
    for number, letter in enumerate("XXO"):
        add_rune(dataset, number, letter, By.PERSON)
    last, page = add_rune(dataset, 3, "O"), Page(dataset, "runes")
    page.settle()
    assert [dataset.get(picture.id) for picture in waiting] == waiting
    page.post("crops", [{"picture": last.id, "box": last.labels[0].box, "value": "O"}])
    page.settle()
    labels = [DataSet.open(dataset.folder).get(picture.id).labels[0] for picture in waiting]
    assert [(label.value, label.by) for label in labels] == [(letter, By.MODEL) for letter in "XOOX"]


def test_no_model_changes_the_picture_that_a_person_is_looking_at(dataset):
    for number, letter in enumerate("XXOO"):
        add_rune(dataset, number, letter, By.PERSON)
    picture, page = add_rune(dataset, 8, "X"), Page(dataset, "runes")
    page.get("next")
    page.settle()
    assert dataset.get(picture.id) == picture
    assert page.get("next")["picture"]["labels"][0]["value"] == "X"


def test_a_box_round_a_fixture_has_to_be_deleted_only_once(dataset):
    first, *others = [add_rune(dataset, number, "X", with_lamp=True) for number in (0, 1, 9)]
    page = Page(dataset, "runes")
    page.post("kinds", {"name": "runes", "values": "X, O"})
    page.get(f"pictures/{first.id}")
    page.change("delete", index=1)
    page.change("value", index=0, kind="runes", value="X")
    page.change("accept")
    page.settle()
    page.get("next")
    assert [dataset.get(picture.id).labels for picture in others] == [picture.labels[:1] for picture in others]


def test_an_unread_picture_is_read_when_it_comes_up_and_again_as_a_kind_that_is_named(dataset):
    bgr = first_throw()[0]
    picture, _ = dataset.add(bgr, Picture("a"))
    begun, _ = dataset.add(bgr[::-1], Picture("b", (Label("d6", "3", LAMP, By.PERSON),), sureness=0.5))
    page = Page(dataset)
    assert sorted(label["value"] for label in page.get("next")["picture"]["labels"]) == THROWS[0]
    page.post("kinds", {"name": "Old Runes", "values": "1-2, fehu", "again": True})
    page.get(f"pictures/{picture.id}")
    page.settle()
    assert {(label["kind"], label["value"]) for label in page.picture["labels"]} == {("old-runes", None)}
    assert DataSet.open(dataset.folder).kinds["old-runes"] == ("1", "2", "fehu")
    assert dataset.get(begun.id) == begun


def test_an_unsure_reading_comes_before_any_sure_one():
    sure = reading(1, 2)
    sure = replace(sure, pieces=tuple(replace(piece, confidence=0.6) for piece in sure.pieces))
    may_have_more = proposed(Picture("a"), reading(1, 2, reason="low-confidence"))
    assert may_have_more.sureness < proposed(Picture("b"), sure).sureness
    assert may_have_more.partial
