"""Senet sticks: flat and pale on the side that counts 1, round and dark on the other."""

import math
from dataclasses import replace

from knuckle_training.kinds.kind import Kind, Shape
from knuckle_training.kinds.stick.body import body
from knuckle_training.randomness import Rng
from knuckle_training.render import material as look
from knuckle_training.render.geometry import UP
from knuckle_training.render.material import Colour, Layer, Material

DARKER = 0.6  # the most that a back's brightness may be, over its flat side's


def _shape(rng: Rng) -> Shape:
    mesh, hull = body(rng.pooled(120))
    return Shape(mesh, (hull,), {0: -UP, 1: UP}, rng.uniform(60, 120) / 2 / float(hull[:, 0].max()))


def _back(rng: Rng, flat: Colour) -> Colour:
    stained = look.shaded(look.varied(rng, flat, 0.15), rng.uniform(0.3, DARKER))
    bark = look.shaded(look.timber(rng), rng.uniform(0.3, 0.8))
    back = rng.choices([bark, look.dark(rng), look.vivid(rng), stained], [5, 3, 2, 1.5])[0]
    return look.shaded(back, min(1, DARKER * look.brightness(flat) / look.brightness(back)))


def _material(rng: Rng, shape: Shape) -> Material:
    wood = look.hsv(rng.uniform(0.07, 0.125), rng.uniform(0.18, 0.5), rng.uniform(0.72, 0.97))
    flat, grain = (wood, rng.uniform(0.2, 0.8)) if rng.flip(0.6) else (look.pale(rng), rng.uniform(0, 0.2))
    fibres = Layer.random(rng, "wood", shape.scale * rng.spread(8, 25), look.shaded(flat, 0.7), grain)
    gold = look.hsv(rng.uniform(0.1, 0.15), rng.uniform(0.5, 0.8), rng.uniform(0.6, 0.9))
    shine = rng.spread(0.02, 0.3)
    return Material(
        flat,
        (replace(fibres, angle=math.pi / 2 + rng.around(0.06)),),
        shine=shine,
        sharpness=rng.spread(8, 150),
        glow=rng.uniform(0, 0.25),
        ink=_back(rng, flat),
        second_ink=rng.choice([gold, look.vivid(rng), look.dark(rng), look.shaded(flat, 0.9)]),
        ink_shine=shine * rng.spread(0.7, 2),
    )


KIND = Kind(
    name="stick",
    values=(0, 1),
    shape=_shape,
    material=_material,
    counts={1: 0.4, 2: 0.6, 3: 1, 4: 8, 6: 1},
    cocked_deg=50,
    steepest_view_deg=42,
    mirrors=True,
    top_power=1,
    crosses=True,
    found_size=(-0.03, 0.09),
)
