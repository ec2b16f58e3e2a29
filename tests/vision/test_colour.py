"""The name of a piece's colour."""

from pathlib import Path

import cv2
import numpy as np
import pytest

import knuckle
from knuckle_vision.still.colour import colour_of

SQUARE = (20, 20), (80, 20), (80, 80), (20, 80)
WHITE, BLACK, FELT = (245, 245, 245), (15, 15, 15), (60, 120, 30)
SIX = [(x, y) for x in (36, 64) for y in (33, 50, 67)]


def die(body, pip, pips):
    bgr = np.full((100, 100, 3), FELT, np.uint8)
    cv2.rectangle(bgr, SQUARE[0], SQUARE[2], body, -1)
    for centre in pips:
        cv2.circle(bgr, centre, 7, pip, -1)
    return bgr


@pytest.mark.parametrize(
    ("name", "body", "pip"),
    [
        ("white", WHITE, BLACK),
        ("white", (150, 200, 225), BLACK),  # ivory, or a warm lamp
        ("white", WHITE, (30, 30, 220)),
        ("black", (35, 30, 30), WHITE),
        ("red", (35, 30, 200), WHITE),
        ("orange", (20, 130, 245), BLACK),
        ("yellow", (30, 215, 235), BLACK),
        ("green", (70, 170, 40), WHITE),
        ("blue", (200, 90, 20), WHITE),
        ("purple", (160, 40, 120), WHITE),
        ("pink", (180, 130, 250), BLACK),
    ],
)
def test_a_die_keeps_its_name_whichever_face_is_up_and_in_the_shade(name, body, pip):
    pictures = [die(body, pip, pips) for pips in ([(50, 50)], SIX)]
    pictures += [(0.65 * picture).astype(np.uint8) for picture in pictures]
    assert [colour_of(picture, SQUARE) for picture in pictures] == [name] * 4


def test_an_outline_may_run_out_of_the_picture():
    assert colour_of(die((35, 30, 200), WHITE, [])[:70, :70], SQUARE) == "red"


def test_a_reading_gives_each_piece_its_colour():
    bgr = cv2.imread(str(Path(__file__).parents[2] / "docs/samples/dice.jpg"))
    for piece in knuckle.read(bgr).pieces:
        assert piece.to_dict()["colour"] == "white"
