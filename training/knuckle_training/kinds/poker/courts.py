"""The jack, queen and king of poker dice, as line-drawn busts."""

import numpy as np

from knuckle_training.kinds.common.sketch import BARE, Ink, Sketch, both_halves, oval
from knuckle_training.randomness import Rng
from knuckle_vision.reading import Value


def draw_court(rng: Rng, sketch: Sketch, value: Value, ink: Ink, robe_ink: Ink, stroke: float) -> None:
    """A king has a tall crown and a beard, a queen a tiara and long hair, and a jack a flat cap and a bob."""
    x, half = rng.around(0.08), rng.uniform(0.24, 0.33)
    middle, gaze = np.array([x, 0]), rng.choice([-1, 0, 1]) * rng.uniform(0.04, 0.12)
    _robe(rng, sketch, robe_ink, stroke)
    hair_end = rng.uniform(0.35, 0.6) if value == "q" else rng.uniform(0.02, 0.2)
    for side in (-1, 1):
        for strand in range(1, rng.randint(3, 4)):
            out, ys = half + strand * 0.065, np.linspace(-0.4, hair_end, 7)
            xs = out + (ys + 0.4) * (0.2 if value == "q" else 0.05) + 0.025 * np.sin(ys * 14) - 0.05
            sketch.line(np.stack([x + side * xs, ys], -1), stroke, ink)
        if value != "q":
            sketch.line(oval(x + side * (half + 0.12), hair_end, 0.08, 0.08), stroke, ink)
    head = oval(x, -0.12, half, 0.4)
    sketch.fill(head, BARE)
    sketch.line(head, stroke, ink)
    nose = x + gaze
    for side in (-1, 1):
        sketch.fill(oval(nose + side * 0.115, -0.2, 0.05, 0.025), ink)
        sketch.line([(nose + side * 0.05, -0.27), (nose + side * 0.18, -0.28)], stroke * 0.7, ink)
        if value == "k" or (value == "j" and gaze > 0.08):
            sketch.line([(nose, 0.02), (nose + side * 0.12, 0.07), (nose + side * 0.2, 0.02)], stroke, ink)
    sketch.line([(nose, -0.2), (nose + gaze * 0.7 + 0.02, -0.04), (nose - 0.02, -0.02)], stroke * 0.7, ink)
    sketch.line([(nose - 0.06, 0.12), (nose + 0.06, 0.12)], stroke, ink)
    if value == "k":
        beard = both_halves([(0, 0.18), (half, 0.05), (half * 0.8, 0.38), (0, rng.uniform(0.48, 0.65))]) + middle
        sketch.fill(beard, BARE)
        sketch.line(beard, stroke, ink)
        for across in np.linspace(-0.7, 0.7, 5) * half:
            sketch.line([(x + across, 0.18), (x + across * 0.7, 0.44)], stroke, ink)
    elif value == "q":
        for bead in oval(x, 0.25, half, 0.24, 0, 0.5)[::4]:
            sketch.dot(bead[0], bead[1], 0.04, ink)
    _hat(rng, sketch, value, x, half, rng.choice([ink, robe_ink]), stroke)


def _robe(rng: Rng, sketch: Sketch, ink: Ink, stroke: float) -> None:
    shoulder, solid = rng.uniform(0.6, 0.85), rng.flip(0.45)
    outline = both_halves([(0, 0.6), (0.28, 0.28), (shoulder - 0.1, 0.45), (shoulder, 0.85), (0, 0.85)])
    if solid:
        sketch.fill(outline, ink)
    for start in np.linspace(0.25, shoulder - 0.1, rng.randint(2, 5)):
        end = start - rng.uniform(0.1, 0.35)
        for side in (-1, 1):
            sketch.line([(side * start, 0.3 + start * 0.25), (side * end, 0.85)], stroke, BARE if solid else ink)
    sketch.line(outline, stroke, ink)
    if rng.flip(0.4):  # a sword, sceptre or flower
        x = rng.choice([-0.68, 0.68])
        sketch.line([(x, 0.6), (x, -0.4)], stroke * 1.5, ink)
        sketch.dot(x, -0.42, rng.uniform(0.04, 0.11), ink)


def _hat(rng: Rng, sketch: Sketch, value: Value, x: float, half: float, ink: Ink, stroke: float) -> None:
    if value == "j":
        lean, wide = rng.around(0.1), half + rng.uniform(0.12, 0.25)
        top = np.array([(-wide, -0.68 + lean), (0, -0.74), (wide, -0.68 - lean)])
    else:
        across = np.linspace(-1, 1, rng.choice([5, 7, 9]))
        peaks = np.resize([-0.86, rng.uniform(-0.7, -0.6)], len(across))
        if value == "q":
            top = np.stack([across * half * 1.1, peaks + 0.06 + across**2 * 0.16], -1)
        else:
            top = np.stack([across * (half + rng.uniform(0.15, 0.28)), peaks], -1)
    outline = np.concatenate([top, [(half, -0.4), (-half, -0.4)], top[:1]]) + np.array([x, 0])
    solid = rng.flip(0.5)
    sketch.fill(outline, ink if solid else BARE)
    sketch.line(outline, stroke, ink)
    sketch.line([(x - half, -0.5), (x + half, -0.5)], stroke, BARE if solid else ink)
