"""Pigs near each other, on a plain tray."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

import knuckle
from knuckle_training.randomness import Rng
from knuckle_training.render.generators.pairs import pair_layout
from knuckle_training.render.geometry import moved, place
from knuckle_training.render.stage import Thing
from knuckle_vision.drawing import annotated
from tests.training.staging import UNSEEN, Piece, photo

PIG = Piece("pig")
SPAN_MM, SIDE_PX = 110, 400


def pair(seed, gap_mm, how):
    layout = pair_layout(Rng(UNSEEN + seed), gap_mm, how)
    poses = [pose @ place(scale=shape.scale) for shape, pose in zip(layout.shapes, layout.poses, strict=True)]
    return [Thing(shape.mesh, PIG.material, pose) for shape, pose in zip(layout.shapes, poses, strict=True)]


def picture(pigs):
    return photo(pigs, SPAN_MM, size_wh=(SIDE_PX, SIDE_PX))


def readings(gap_mm, how, count=6):
    return [knuckle.read(picture(pair(seed, gap_mm, how)), "pig", threads=1) for seed in range(count)]


def test_pigs_with_table_between_them_never_ask_about_contact():
    for reading in readings(5.0, "apart"):
        assert (reading.contact, reading.contact_at) == ("apart", None) and reading.reason != "contact"


def test_pigs_that_touch_are_found_as_two_and_never_surely_apart():
    found = readings(0.0, "touching")
    assert all(len(reading.pieces) == 2 for reading in found)
    assert all(reading.contact == "touching" or reading.status == "unsure" for reading in found)
    assert sum(reading.contact == "touching" for reading in found) >= 5


def test_a_piggyback_is_two_pigs_and_is_always_asked_about():
    found = readings(0.0, "piggyback")
    assert all(reading.status == "unsure" for reading in found)
    assert sum(reading.contact == "piggyback" and len(reading.pieces) == 2 for reading in found) >= 5


def test_the_point_of_contact_is_where_the_pigs_meet_and_is_drawn():
    pigs = pair(1, 0.0, "touching")
    first, second = (moved(pig.mesh.points[::3], pig.pose) for pig in pigs)
    x_mm, y_mm, _ = first[np.linalg.norm(first[:, None] - second, axis=-1).min(1).argmin()]
    reading = knuckle.read(bgr := picture(pigs), "pig", threads=1)
    at_mm = (np.array(reading.contact_at) / SIDE_PX - 0.5) * SPAN_MM * (1, -1)
    assert np.linalg.norm(at_mm - (x_mm, y_mm)) < 3
    assert reading.to_dict()["contact_at"] == list(reading.contact_at)
    assert (annotated(bgr, reading) != annotated(bgr, replace(reading, contact_at=None))).any()


@pytest.mark.parametrize("value", ["side-dot", "razorback"])
def test_an_outline_is_the_true_silhouette(value):
    pig = PIG.at(value, heading=1.0)
    bgr = picture([pig])
    (piece,) = knuckle.read(bgr, "pig", threads=1).pieces
    drawn = cv2.fillPoly(np.zeros(bgr.shape[:2], np.uint8), [np.array(piece.outline)], 1) > 0
    true = bgr[..., 2] > bgr[..., 1]  # pink on green
    assert (drawn & true).sum() / (drawn | true).sum() > 0.88
