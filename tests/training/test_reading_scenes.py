"""Reading a picture: rendered scenes that other readers get wrong."""

import math
from dataclasses import replace

import numpy as np
import pytest

import knuckle
from knuckle_training.randomness import Rng
from knuckle_training.render import props
from knuckle_training.render.generators.pairs import pair_layout, true_gap_mm
from knuckle_training.render.geometry import place, turn
from knuckle_training.render.hands import hand_mesh
from knuckle_training.render.material import Layer, Material
from knuckle_training.render.stage import Thing
from tests.training.staging import CLOTH, DIE_MM, UNSEEN, Piece, photo

DIE = Piece()
SIX_DICE = [
    DIE.at(value, x, y, value * 0.4) for value, (x, y) in enumerate(np.mgrid[-40:41:40, -20:21:40].T.reshape(-1, 2), 1)
]


def read(bgr, pieces="d6", **options):
    return knuckle.read(bgr, pieces, threads=1, **options)


def sure_values(bgr, pieces="d6"):
    reading = read(bgr, pieces)
    assert reading.status == "ok", reading.reason
    return sorted(reading.values)


def test_glints_and_specks_change_no_face_and_add_no_piece():
    glossy = [replace(die, material=replace(die.material, shine=0.5, sharpness=200, ink_shine=1.5)) for die in SIX_DICE]
    specked = replace(CLOTH, layers=(*CLOTH.layers, Layer("specks", 2, 200, (0.9, 0.9, 0.85), 1.0)))
    pieces = read(photo(glossy, top=specked, lamp=(200.0, 130, 450))).pieces
    assert sorted(piece.value for piece in pieces) == [1, 2, 3, 4, 5, 6]
    assert {piece.value for piece in pieces if piece.doubt} <= {1}  # with a glint, its big red pip might be an emblem


@pytest.mark.parametrize(
    "cells",
    [[(0, 0), (1, 0)], [(0, 0), (1, 1)], [(x, y) for x in (-1, 0, 1) for y in (0, 1)]],
    ids=["edge", "corner", "block"],
)
def test_touching_dice_are_read_one_by_one(cells):
    dice = [DIE.at(6 - index, x * DIE_MM, y * DIE_MM) for index, (x, y) in enumerate(cells)]
    assert sure_values(photo(dice)) == [1, 2, 3, 4, 5, 6][-len(cells) :]


def test_a_tilted_camera_reads_only_the_tops():
    assert sure_values(photo(SIX_DICE, tilt_deg=35)) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("size_wh", [(640, 480), (1920, 1080)])
def test_thirty_dice_of_twenty_pixels_are_all_read(size_wh):
    spots = np.mgrid[-150:151:60, -120:121:60].T.reshape(-1, 2)
    dice = [DIE.at(index % 6 + 1, x, y, index) for index, (x, y) in enumerate(spots)]
    reading = read(photo(dice, span_mm=size_wh[0] * DIE_MM / 20, size_wh=size_wh))
    assert sorted(reading.values) == sorted([1, 2, 3, 4, 5, 6] * 5)


@pytest.mark.parametrize("value", [1, 4, 6])
def test_a_die_half_the_picture_wide_is_one_die(value):
    assert sure_values(photo([DIE.at(value, heading=0.2)], span_mm=DIE_MM * 2.1, size_wh=(800, 800))) == [value]


@pytest.mark.parametrize(
    "things",
    [
        [
            DIE.at(4, lean_deg=30),
            Thing(props.turned("cap", 4), Material((0.4, 0.25, 0.1)), place((40, 0, 0), scale=(28, 28, 20))),
        ],
        [DIE.at(2), DIE.at(5, x=19.2, lean_deg=38)],  # its raised edge just meets the other's side
        [DIE.at(2), DIE.at(5, x=6, y=2, heading=0.3, lift_mm=DIE_MM)],
    ],
    ids=["on the wall", "against another", "on another"],
)
def test_a_leaning_die_is_cocked(things):
    reading = read(photo(things))
    assert (reading.status, reading.reason) in {("unsure", "cocked"), ("unsure", "hidden")}
    assert "cocked" in [piece.doubt for piece in reading.pieces]


def test_a_die_half_out_of_the_picture_is_cut_off():
    reading = read(photo([DIE.at(3), DIE.at(5, x=71)]))
    assert (reading.status, reading.reason) == ("unsure", "cut-off")


def test_a_die_under_a_finger_is_hidden():
    hand = hand_mesh(0, curl=0.0)
    tip = hand.points[hand.points[:, 0].argmax()]
    finger = Thing(hand, Material((0.78, 0.58, 0.48), glow=0.25), place(np.array([1, 0, 26]) - tip))
    reading = read(photo([DIE.at(5), DIE.at(2, x=45), finger]))
    assert (reading.status, reading.reason) == ("unsure", "hidden")


@pytest.mark.parametrize("pieces", ["d6", "pig", "astragalus"])
def test_bare_tables_and_clutter_are_no_pieces(pieces):
    clutter = [
        Thing(props.turned("coin"), Material((0.7, 0.68, 0.6), shine=0.6), place((-40, 20, 0), scale=(11, 11, 2))),
        Thing(props.turned("cap"), Material((0.8, 0.1, 0.1)), place((30, 25, 0), scale=(14, 14, 8))),
        Thing(
            props.turned("pen", 6),
            Material((0.9, 0.7, 0.1)),
            place((-60, -25, 4), turn((0, 1, 0), math.pi / 2), (4, 4, 120)),
        ),
    ]
    dotted = Material((0.9, 0.9, 0.88), (Layer("dots", 3, 200, (0.1, 0.1, 0.1), 1.0),))
    assert [read(bgr, pieces).status for bgr in (photo([]), photo(clutter), photo([], top=dotted))] == ["empty"] * 3


@pytest.mark.parametrize("seed", range(3))
def test_a_shadow_between_two_pigs_is_not_contact(seed):
    pig, layout = Piece("pig"), pair_layout(Rng(UNSEEN + seed), 3.0)
    assert true_gap_mm(layout) == pytest.approx(3, abs=0.1)
    pigs = [
        Thing(shape.mesh, pig.material, pose @ place(scale=shape.scale))
        for shape, pose in zip(layout.shapes, layout.poses, strict=True)
    ]
    low_lamp = (*-layout.poses[1][:2, 3] * 25, 300.0)  # behind the first pig, as seen from the second
    assert read(photo(pigs, lamp=low_lamp), "pig").contact == "apart"


def test_three_dice_where_two_are_expected_is_a_wrong_count():
    reading = read(photo(SIX_DICE[:3]), count=2)
    assert (reading.status, reading.reason, len(reading.pieces)) == ("unsure", "wrong-count", 3)


def test_bones_on_the_slope_of_a_bowl_are_read():
    bone = Piece("astragalus")
    spots = {1: (-40, -22), 3: (-40, 22), 4: (40, -22), 6: (40, 22)}
    bones = [bone.at(value, x, y, value, lean_deg=-15 * np.sign(x), lift_mm=3) for value, (x, y) in spots.items()]
    assert sure_values(photo(bones), "astragalus") == [1, 3, 4, 6]


@pytest.mark.parametrize(("kind", "value"), [("pig", "trotter"), ("d4", 3), ("ur", 1), ("poker", "k")])
def test_a_mixed_throw_names_each_kind(kind, value):
    reading = read(photo([DIE.at(5, x=-35), Piece(kind).at(value, x=30)]), f"d6,{kind}")
    assert [(piece.kind, piece.value) for piece in reading.pieces] == [("d6", 5), (kind, value)]
