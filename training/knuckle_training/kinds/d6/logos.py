"""Made-up emblems, and pip dice that have one in place of the 1 or the 6."""

import string
from functools import lru_cache

import numpy as np

from knuckle_training.kinds.common.cube import Faces
from knuckle_training.kinds.common.glyphs import typeface
from knuckle_training.kinds.common.pips import pip_markings
from knuckle_training.kinds.common.sketch import BARE, FIRST, SECOND, Ink, Sketch, both_halves, box, grooves, oval, star
from knuckle_training.randomness import Rng
from knuckle_training.render.material import Markings


def _star(rng: Rng, sketch: Sketch, ink: Ink) -> None:
    outline = star(rng.choice([3, 4, 5, 5, 6, 8, 12]), 1, rng.uniform(0.3, 0.7))
    sketch.fill(outline, ink)
    if rng.flip(0.5):
        sketch.fill(rng.choice([outline, oval(0, 0, 0.5, 0.5)]) * rng.uniform(0.4, 0.75), BARE)


def _skull(rng: Rng, sketch: Sketch, ink: Ink) -> None:
    """With crossed bones, horns or ears it passes for many beasts' heads."""
    width, jaw, eye = rng.uniform(0.5, 0.75), rng.uniform(0.2, 0.42), rng.uniform(0.11, 0.2)
    extra, tip = rng.choice(["none", "bones", "horns"]), rng.uniform(0.4, 1)
    sketch.fill(oval(0, -0.2, width, 0.6), ink)
    sketch.fill(box(jaw, 0.3) + np.array([0, 0.5]), ink)
    for side in (-1, 1):
        if extra == "bones":
            sketch.line([(side * 0.85, -0.7), (-side * 0.85, 0.8)], 0.15, ink)
        elif extra == "horns":
            sketch.fill([(side * width, -0.2), (side * tip, -1), (side * 0.15, -0.7)], ink)
    for side in (-1, 1):
        sketch.fill(oval(side * width * 0.45, -0.1, eye, eye * 1.1), BARE)
        sketch.line([(side * jaw * 0.35, 0.55), (side * jaw * 0.35, 0.8)], 0.05, BARE)
    sketch.fill([(0, 0.12), (0.1, 0.35), (-0.1, 0.35)], BARE)


def _beast(rng: Rng, sketch: Sketch, ink: Ink) -> None:
    """A body with a head, legs, a tail and perhaps a wing."""
    head = np.array([rng.uniform(0.4, 0.65), rng.uniform(-0.65, -0.1)])
    sketch.fill(oval(-0.05, 0.1, rng.uniform(0.4, 0.6), rng.uniform(0.18, 0.35)), ink)
    sketch.line(np.array([(0.25, 0.05), head]), rng.uniform(0.12, 0.3), ink)
    sketch.fill(oval(head[0] + 0.08, head[1], rng.uniform(0.2, 0.32), 0.17), ink)
    sketch.fill(head + np.array([(-0.15, 0), (rng.around(0.2), -0.4), (0.08, 0)]), ink)
    for x in rng.sample([-0.45, -0.3, 0.15, 0.32], rng.choice([2, 4, 4])):
        sketch.line([(x, 0.15), (x + rng.around(0.2), 0.5), (x + rng.around(0.3), 0.8)], 0.1, ink)
    sketch.line([(-0.5, 0.05), (-0.85, rng.around(0.3)), (-0.75, rng.around(0.7))], 0.09, ink)
    if rng.flip(0.5):
        sketch.fill([(0.2, 0), (0, -0.9), (-0.2, -0.55), (-0.5, -0.75), (-0.45, -0.4), (-0.3, 0)], ink)


def _blot(rng: Rng, sketch: Sketch, ink: Ink) -> None:
    """A symmetric tangle, such as an eagle, a leaf or a mask."""
    count = rng.randint(6, 16)
    angles = np.linspace(0, np.pi, count)
    reach = rng.numpy.uniform(0.25, 1.05, (count, 1))
    sketch.fill(both_halves(np.stack([np.sin(angles), -np.cos(angles)], -1) * reach), ink)
    for _ in range(rng.randrange(4)):
        cut = rng.numpy.uniform(-0.55, 0.55, (3, 2))
        for side in (-1, 1):
            sketch.line(cut * (side, 1), 0.06, BARE)


def _rosette(rng: Rng, sketch: Sketch, ink: Ink) -> None:
    count, stroke = rng.choice([3, 4, 6, 8]), rng.uniform(0.07, 0.16)
    arm = rng.choice([oval(0, -0.52, 0.24, 0.44), rng.numpy.uniform((-0.35, -0.95), (0.35, 0), (4, 2))])
    for _ in range(count):
        sketch.line(arm, stroke, ink)
        sketch.turn(360 / count)


def _lettering(rng: Rng, sketch: Sketch, ink: Ink) -> None:
    face, lines = typeface(rng), rng.choice([1, 1, 2, 3])
    for line in range(lines):
        word = "".join(rng.choices(string.ascii_uppercase, k=rng.randint(2 if lines == 1 else 3, 5)))
        y, height = (line - (lines - 1) / 2) * 1.5 / lines, min(1.1 / lines, 2.4 / len(word))
        sketch.text(face, word.title() if rng.flip(0.3) else word, (0, y), height, ink, widest=1.9)


def _crest(rng: Rng, sketch: Sketch, ink: Ink) -> None:
    shield = both_halves([(0, rng.uniform(-1, -0.75)), (0.8, -0.8), (0.8, 0.15), (0.5, 0.7), (0, 1)])
    outline, solid = rng.choice([shield, oval(0, 0, 1, 1), star(3, 1, 1), star(2, 1.1, 1.1)]), rng.flip(0.4)
    if solid:
        sketch.fill(outline, ink)
    sketch.line(outline, rng.uniform(0.05, 0.14), ink)
    sketch.scale *= 0.65
    rng.choice([_star, _skull, _beast, _blot, _lettering])(rng, sketch, BARE if solid else ink)


@lru_cache(128)
def logo_markings(seed: int, faces: Faces, flat: float) -> Markings:
    """Nothing in the emblem says which of the two values it stands for."""
    rng = Rng(seed, f"logo/{faces}/{flat}")
    sketch = Sketch(rng.uniform(0.55, 0.82) * min(1, flat / 1.05))
    draw = rng.weighted({_star: 1, _skull: 2, _beast: 2, _blot: 2, _rosette: 1, _lettering: 2, _crest: 3})
    draw(rng, sketch, FIRST if rng.flip(0.8) else SECOND)
    sketch.turn(90 * rng.randrange(4) + 45 * rng.flip(0.15))
    pips, index, inks = pip_markings(seed, "western", faces, flat), faces.index(rng.choice([1, 6])), sketch.inks()
    ink, relief = pips.ink.copy(), pips.relief.copy()
    ink[index], relief[index] = inks[..., :2], grooves(inks, index, rng.uniform(0.2, 1) * rng.flip(0.6))
    return Markings(ink, relief)
