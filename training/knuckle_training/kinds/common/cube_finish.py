"""What modern six-sided dice are made of."""

import math
from dataclasses import replace

import numpy as np

from knuckle_training.randomness import Rng
from knuckle_training.render import material as look
from knuckle_training.render.material import Colour, Layer, Material

MAKES = {"white": 5, "plain": 4, "wood": 2, "marbled": 2, "speckled": 1, "clear": 3.5}


def _gold(rng: Rng) -> Colour:
    return look.hsv(rng.uniform(0.1, 0.15), rng.uniform(0.4, 0.8), rng.uniform(0.65, 0.95))


def _contrasting(rng: Rng, body: Colour) -> Colour:
    gold = _gold(rng)
    by_hue = rng.flip(0.15)  # such as red on black
    while True:
        ink = rng.choices([look.dark(rng), look.pale(rng), look.vivid(rng), gold], [6, 6, 2 + 20 * by_hue, 1])[0]
        if abs(look.brightness(ink) - look.brightness(body)) > (0.1 if by_hue else 0.27) and math.dist(ink, body) > 0.4:
            return ink


def perhaps_pearled(rng: Rng, share: float, material: Material, edge_mm: float) -> Material:
    """A share of dice as role-players buy them: swirled or glittering, often as boldly as their numerals are drawn."""
    rng = rng.aside("pearl")
    if not rng.flip(share):
        return material
    body = look.vivid(rng) if rng.flip(0.8) else look.dark(rng)
    sheen = look.hsv(0, 0, rng.uniform(0.6, 1))
    red, green, blue = np.minimum(1, np.multiply(body, rng.uniform(1.2, 1.7)) + rng.uniform(0.1, 0.5)).tolist()
    light = red, green, blue
    shade = look.any_colour(rng) if rng.flip(0.2) else look.shaded(body, rng.uniform(0.1, 0.5))
    glitter = rng.flip(0.2)
    layers = (
        Layer.random(rng, "swirls", edge_mm * rng.spread(2, 7), shade, rng.uniform(0.5, 1)),
        Layer.random(rng, "swirls", edge_mm * rng.spread(2, 7), light, rng.uniform(0.6, 1) * (not glitter)),
        Layer.random(rng, "glitter", edge_mm * rng.spread(2, 6), sheen, rng.uniform(0.3, 0.9) * glitter),
    )
    ink = look.pale(rng) if look.brightness(body) < 0.6 and rng.flip(0.6) else _contrasting(rng, body)
    if look.brightness(body) < 0.5 and rng.flip(0.25):
        ink = _gold(rng)
    return replace(material, colour=body, layers=layers, clear=0.0, ink=ink, second_ink=ink)


def cube_finish(rng: Rng, make: str, edge_mm: float, asian: bool = False) -> Material:
    """An unmarked body of one of the `MAKES`, with inks that show on it. An Asian die's second ink is red."""
    clear = make == "clear"
    if make == "white":
        body = look.pale(rng)
    elif make == "wood":
        body = look.hsv(rng.uniform(0.06, 0.13), rng.uniform(0.15, 0.7), rng.uniform(0.55, 0.95))
    else:
        body = rng.weighted({look.vivid: 6, look.dark: 1 if clear else 2.5, look.dull: 1.2})(rng)
    family, span, second, strength = {
        "wood": ("wood", rng.spread(1.5, 5), look.shaded(body, 0.6), rng.uniform(0.2, 0.9)),
        "marbled": (rng.choice(["marble", "clouds"]), rng.spread(2, 6), look.varied(rng, body, 0.5), 0.9),
        "speckled": ("grain", rng.spread(4, 10), look.any_colour(rng), rng.uniform(0.3, 0.8)),
    }.get(make, ("clouds", 3, look.shaded(body, 0.85), rng.random()))
    if make == "marbled" and rng.flip(0.4):
        second, strength = look.any_colour(rng), rng.uniform(0.4, 0.8)
    ink = look.pale(rng) if clear and look.brightness(body) < 0.6 else _contrasting(rng, body)
    if asian and make == "white" and rng.flip(0.6):
        ink = look.hsv(rng.uniform(0.58, 0.68), rng.uniform(0.7, 1), rng.uniform(0.25, 0.7))
    red = look.hsv(rng.around(0.03), rng.uniform(0.7, 1), rng.uniform(0.55, 0.9))
    shine = rng.spread(0.02, 0.2) if make == "wood" else rng.spread(0.05, 0.8)
    return Material(
        body,
        (
            Layer.random(rng, family, edge_mm * span, second, strength),
            Layer.random(rng, "specks", edge_mm * rng.spread(2, 5), look.any_colour(rng), rng.flip(0.1) * 0.6),
        ),
        shine=shine,
        sharpness=rng.spread(8, 60) if make == "wood" else rng.spread(20, 500),
        glow=rng.uniform(0.3, 0.8) if clear else rng.uniform(0, 0.45),
        clear=rng.triangular(0.15, 1, 0.9) if clear else 0.0,
        ink=ink,
        second_ink=(red if look.brightness(body) > 0.55 else ink) if asian else _contrasting(rng, body),
        ink_shine=shine * rng.spread(0.4, 2.5),
    )
