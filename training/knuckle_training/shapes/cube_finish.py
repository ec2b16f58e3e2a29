"""What modern six-sided dice are made of."""

import math
from dataclasses import replace

import numpy as np

from knuckle_training.chance import Chance
from knuckle_training.render import material as look
from knuckle_training.render.material import Colour, Layer, Material

MAKES = {"white": 5, "plain": 4, "wood": 2, "marbled": 2, "speckled": 1, "clear": 3.5}


def _gold(chance: Chance) -> Colour:
    return look.hsv(chance.uniform(0.1, 0.15), chance.uniform(0.4, 0.8), chance.uniform(0.65, 0.95))


def _contrasting(chance: Chance, body: Colour) -> Colour:
    gold = _gold(chance)
    by_hue = chance.flip(0.15)  # such as red on black
    while True:
        ink = chance.choices(
            [look.dark(chance), look.pale(chance), look.vivid(chance), gold], [6, 6, 2 + 20 * by_hue, 1]
        )[0]
        if abs(look.brightness(ink) - look.brightness(body)) > (0.1 if by_hue else 0.27) and math.dist(ink, body) > 0.4:
            return ink


def perhaps_pearled(chance: Chance, share: float, material: Material, edge_mm: float) -> Material:
    """A share of dice as role-players buy them: swirled or glittering, often as boldly as their numerals are drawn."""
    chance = chance.aside("pearl")
    if not chance.flip(share):
        return material
    body = look.vivid(chance) if chance.flip(0.8) else look.dark(chance)
    sheen = look.hsv(0, 0, chance.uniform(0.6, 1))
    red, green, blue = np.minimum(1, np.multiply(body, chance.uniform(1.2, 1.7)) + chance.uniform(0.1, 0.5)).tolist()
    light = red, green, blue
    shade = look.any_colour(chance) if chance.flip(0.2) else look.shaded(body, chance.uniform(0.1, 0.5))
    glitter = chance.flip(0.2)
    layers = (
        Layer.random(chance, "swirls", edge_mm * chance.spread(2, 7), shade, chance.uniform(0.5, 1)),
        Layer.random(chance, "swirls", edge_mm * chance.spread(2, 7), light, chance.uniform(0.6, 1) * (not glitter)),
        Layer.random(chance, "glitter", edge_mm * chance.spread(2, 6), sheen, chance.uniform(0.3, 0.9) * glitter),
    )
    ink = look.pale(chance) if look.brightness(body) < 0.6 and chance.flip(0.6) else _contrasting(chance, body)
    if look.brightness(body) < 0.5 and chance.flip(0.25):
        ink = _gold(chance)
    return replace(material, colour=body, layers=layers, clear=0.0, ink=ink, second_ink=ink)


def cube_finish(chance: Chance, make: str, edge_mm: float, asian: bool = False) -> Material:
    """An unmarked body of one of the `MAKES`, with inks that show on it. An Asian die's second ink is red."""
    clear = make == "clear"
    if make == "white":
        body = look.pale(chance)
    elif make == "wood":
        body = look.hsv(chance.uniform(0.06, 0.13), chance.uniform(0.15, 0.7), chance.uniform(0.55, 0.95))
    else:
        body = chance.weighted({look.vivid: 6, look.dark: 1 if clear else 2.5, look.dull: 1.2})(chance)
    family, span, second, strength = {
        "wood": ("wood", chance.spread(1.5, 5), look.shaded(body, 0.6), chance.uniform(0.2, 0.9)),
        "marbled": (chance.choice(["marble", "clouds"]), chance.spread(2, 6), look.varied(chance, body, 0.5), 0.9),
        "speckled": ("grain", chance.spread(4, 10), look.any_colour(chance), chance.uniform(0.3, 0.8)),
    }.get(make, ("clouds", 3, look.shaded(body, 0.85), chance.random()))
    if make == "marbled" and chance.flip(0.4):
        second, strength = look.any_colour(chance), chance.uniform(0.4, 0.8)
    ink = look.pale(chance) if clear and look.brightness(body) < 0.6 else _contrasting(chance, body)
    if asian and make == "white" and chance.flip(0.6):
        ink = look.hsv(chance.uniform(0.58, 0.68), chance.uniform(0.7, 1), chance.uniform(0.25, 0.7))
    red = look.hsv(chance.around(0.03), chance.uniform(0.7, 1), chance.uniform(0.55, 0.9))
    shine = chance.spread(0.02, 0.2) if make == "wood" else chance.spread(0.05, 0.8)
    return Material(
        body,
        (
            Layer.random(chance, family, edge_mm * span, second, strength),
            Layer.random(
                chance, "specks", edge_mm * chance.spread(2, 5), look.any_colour(chance), chance.flip(0.1) * 0.6
            ),
        ),
        shine=shine,
        sharpness=chance.spread(8, 60) if make == "wood" else chance.spread(20, 500),
        glow=chance.uniform(0.3, 0.8) if clear else chance.uniform(0, 0.45),
        clear=chance.triangular(0.15, 1, 0.9) if clear else 0.0,
        ink=ink,
        second_ink=(red if look.brightness(body) > 0.55 else ink) if asian else _contrasting(chance, body),
        ink_shine=shine * chance.spread(0.4, 2.5),
    )
