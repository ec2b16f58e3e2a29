"""Tables with no pieces on them, as busy as tables get: what must never be read as a piece."""

import math
from dataclasses import replace

from knuckle_training.chance import Chance
from knuckle_training.render import props
from knuckle_training.render.geometry import UP, direction
from knuckle_training.render.gl import draw
from knuckle_training.render.hands import skin
from knuckle_training.render.material import Layer, Material, any_colour, dark, pale, shaded, surface, varied
from knuckle_training.render.patterns import FAMILIES
from knuckle_training.render.stage import Camera, Lighting, Stage
from knuckle_training.render.stills import decoy, somewhere
from knuckle_training.scenes import Scene, encode_picture

SIDE_PX = 256
_FAMILIES = dict.fromkeys(FAMILIES, 1) | {"pile": 3, "motifs": 3, "glitter": 2, "blotches": 2, "collage": 2}


def render_table(seed: int) -> Scene:
    chance = Chance(seed, "table")
    span_mm = chance.spread(50, 260)
    eye = direction(chance.angle(), math.radians(chance.uniform(0, 40))) * max(150, span_mm * 2)
    camera = Camera(eye, UP * 0.01, span_mm, (SIDE_PX, SIDE_PX), chance.angle())
    clutter = [props.clutter(chance, somewhere(chance, camera)) for _ in range(chance.choice([0, 0, 2, 5, 10]))]
    clutter = [replace(thing, material=_loud(chance, 50)) if chance.flip(0.6) else thing for thing in clutter]
    sheets = [props.sheet(chance, somewhere(chance, camera), span_mm)] if chance.flip(0.3) else []
    top = surface(chance, span_mm) if clutter and chance.flip(0.6) else _loud(chance, span_mm * 1.5)
    if chance.flip(0.12):  # creased cloth and leather in the colours of skin, which is no hand
        creases = Layer.random(chance, "wrinkles", span_mm * chance.spread(1, 4), (0, 0, 0), chance.uniform(0.2, 0.7))
        top = replace(hide := skin(chance), colour=varied(chance, hide.colour, 0.2), layers=(*hide.layers[:2], creases))
    bgr, _ = draw(Stage((*clutter, *sheets), props.table(top, -0.1), Lighting.random(chance, camera), camera))
    return Scene(encode_picture(bgr), (), decoys=tuple(decoy(thing, camera) for thing in clutter))


def _loud(chance: Chance, scale_mm: float) -> Material:
    """Any patterns over one another, in colours that clash, and often as shiny as metal."""
    base = any_colour(chance)
    layers = []
    for strength in 1.0, chance.random() * chance.flip(0.6), chance.random() * 0.6:
        colour = chance.choice([any_colour(chance), pale(chance), dark(chance), shaded(base, 0.4)])
        layers.append(
            Layer.random(chance, chance.weighted(_FAMILIES), scale_mm * chance.spread(0.5, 3), colour, strength)
        )
    return Material(base, tuple(layers), 0.3 * chance.flip(0.15), chance.spread(0.02, 1.2), chance.spread(5, 200))
