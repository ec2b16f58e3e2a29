"""Poker dice."""

from dataclasses import replace

from knuckle_training.kinds.common.cube import cube, faces_of, flat_reach
from knuckle_training.kinds.common.cube_finish import cube_finish
from knuckle_training.kinds.kind import Kind, Shape
from knuckle_training.kinds.poker.cards import card_markings
from knuckle_training.randomness import Rng
from knuckle_training.render import material as look
from knuckle_training.render.material import Material

VALUES = ("9", "10", "j", "q", "k", "a")
ORDERS = 30  # makers agree on no order of the faces


def _shape(rng: Rng) -> Shape:
    faces = Rng(rng.randrange(ORDERS), "poker faces").sample(VALUES, 6)
    return cube(rng, faces, rng.triangular(13, 22, 16))


def _material(rng: Rng, shape: Shape) -> Material:
    make = rng.weighted({"white": 10, "wood": 1, "plain": 0.8})
    finish = cube_finish(rng, make, shape.scale * 2)
    red = look.hsv(rng.around(0.025), rng.uniform(0.7, 1), rng.uniform(0.55, 0.92))
    markings = card_markings(rng.pooled(5), faces_of(shape), flat_reach(shape))
    if make != "plain" or look.brightness(finish.colour) > 0.72:  # coloured inks need a pale body, or a black one
        return replace(finish, ink=look.dark(rng), second_ink=red, markings=markings)
    body = look.dark(rng)
    return replace(finish, colour=body, layers=(), ink=look.pale(rng), second_ink=red, markings=markings)


KIND = Kind(
    name="poker",
    values=VALUES,
    shape=_shape,
    material=_material,
    counts={1: 1, 2: 1, 3: 2, 5: 8, 7: 2, 10: 1},
    cocked_deg=15,
    steepest_view_deg=52,
    flat_topped=True,
    found_size=(-0.04, 0.1),
    like_pips=("9", "10", "a"),
    mirrors=False,
    turned_views=True,
)
