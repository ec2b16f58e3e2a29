"""Six-sided dice with pips or numerals."""

from dataclasses import replace

from knuckle_training.kinds.common.cube import cube, face_reach, faces_of, flat_reach
from knuckle_training.kinds.common.cube_finish import MAKES, cube_finish, perhaps_pearled
from knuckle_training.kinds.common.pips import pip_markings
from knuckle_training.kinds.d6.logos import logo_markings
from knuckle_training.kinds.d6.numerals import numeral_markings
from knuckle_training.kinds.kind import Kind, Shape
from knuckle_training.randomness import Rng
from knuckle_training.render.material import Material

# Dice come left- and right-handed. With only one, a network could tell the top face from the order of the sides.
HANDS = ((2, 5, 3, 4, 1, 6), (2, 5, 4, 3, 1, 6))
SHARP_REACH = 1.25  # a third of the bodies are flat further out than this, as role-players' dice are
_NUMERAL_MAKES = MAKES | {"white": 2, "wood": 0.7, "marbled": 4}


def _shape(rng: Rng) -> Shape:
    return cube(rng, rng.choice(HANDS), rng.triangular(9, 24, 15))


def _material(rng: Rng, shape: Shape) -> Material:
    faces, flat = faces_of(shape), flat_reach(shape)
    if rng.flip(0.52 if face_reach(shape) > SHARP_REACH else 0.19):
        finish = cube_finish(rng, rng.weighted(_NUMERAL_MAKES), shape.scale * 2)
        finish = replace(finish, markings=numeral_markings(rng.pooled(70), faces, flat))
        return perhaps_pearled(rng, 0.45, finish, shape.scale * 2)
    make = rng.weighted(MAKES)
    style = rng.weighted({"western": 6, "asian": 5 * (make == "white") + 0.4, "casino": 4 * (make == "clear") + 0.2})
    if rng.flip(0.085):
        style, markings = "western", logo_markings(rng.pooled(25), faces, flat)
    else:
        markings = pip_markings(rng.pooled(30), style, faces, flat)
    return replace(cube_finish(rng, make, shape.scale * 2, style == "asian"), markings=markings)


KIND = Kind(
    name="d6",
    values=(1, 2, 3, 4, 5, 6),
    shape=_shape,
    material=_material,
    counts={1: 1, 2: 1.5, 3: 2, 5: 4, 7: 4, 10: 4, 15: 2, 30: 0.3},
    cocked_deg=15,
    steepest_view_deg=60,
    mirrors=False,
    flat_topped=True,
    found_size=(-0.04, 0.1),
)
