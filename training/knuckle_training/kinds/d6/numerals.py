"""Numerals on the faces of a cube."""

from functools import lru_cache

from knuckle_training.kinds.common.cube import Faces
from knuckle_training.kinds.common.glyphs import typeface
from knuckle_training.kinds.common.sketch import FIRST, SECOND, Sketch, box, marked, oval, star
from knuckle_training.randomness import Rng
from knuckle_training.render.material import Markings


@lru_cache(320)
def numeral_markings(seed: int, faces: Faces, flat: float) -> Markings:
    rng = Rng(seed, f"numerals/{faces}/{flat}")
    face, height = typeface(rng), rng.triangular(0.65, 1.5, 1.1)
    six = rng.weighted({"plain": 4, "dot": 3, "dot under": 0.5, "line": 3})
    border = rng.weighted({"none": 22, "square": 1.5, "ring": 1, "corners": 1, "thorns": 0.5})
    border_ink, stroke = rng.choice([FIRST, FIRST, SECOND]), rng.uniform(0.03, 0.08)
    slant_deg = 45 * rng.flip(0.05)
    if border != "none" or slant_deg:
        height = min(height, rng.uniform(0.8, 1.05))
    sketches = [Sketch(min(1, flat / 1.1)) for _ in faces]
    for sketch, value in zip(sketches, faces, strict=True):
        mark = six if value == 6 else "plain"
        under, gap = mark in ("line", "dot under"), height * rng.uniform(0.1, 0.16)
        tall = min(height, 1.25) if under else height
        x, y = rng.gauss(0, 0.02), rng.gauss(0, 0.02) - under * gap * rng.uniform(0.3, 0.8)
        half = sketch.text(face, str(value), (x, y), tall, widest=1.3)
        size = height * rng.uniform(0.06, 0.1)
        if mark == "line":
            sketch.line([(x - half * 0.85, y + tall / 2 + gap), (x + half * 0.85, y + tall / 2 + gap)], size * 1.1)
        elif mark == "dot":
            sketch.dot(x + half + size * 1.3, y + tall / 2 - size, size)
        elif mark == "dot under":
            sketch.dot(x, y + tall / 2 + gap, size)
        sketch.turn(slant_deg + 90 * rng.randrange(4))
        if border == "corners":
            for corner in box(0.76, 0.76)[:4]:
                sketch.line([corner * (1, 0.55), corner, corner * (0.55, 1)], stroke, border_ink)
        elif border != "none":
            outline = {"square": box(0.78, 0.78), "ring": oval(0, 0, 0.8, 0.8), "thorns": star(16, 0.9, 0.74)}[border]
            sketch.line(outline, stroke, border_ink)
    return marked(sketches, rng.uniform(0.3, 1.1) * rng.flip(0.75), min(1, rng.uniform(0.65, 2)))
