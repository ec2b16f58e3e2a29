"""Four-sided dice, read at the top tip or along the base."""

from knuckle_training.kinds.common.cube_finish import perhaps_pearled
from knuckle_training.kinds.common.tetrahedron import EDGE, TIPS, body
from knuckle_training.kinds.d4.numerals import markings
from knuckle_training.kinds.kind import Kind, Shape
from knuckle_training.randomness import Rng
from knuckle_training.render import material as look
from knuckle_training.render.geometry import unit
from knuckle_training.render.material import Colour, Layer, Material


def _shape(rng: Rng) -> Shape:
    mesh, hull = body(rng.choice([0.015, 0.04, 0.06, 0.09]), (rng.choice([0, 0, 0, 0.07, 0.13]),) * 4)
    values = rng.choice([(1, 2, 3, 4), (1, 2, 4, 3)])  # makers number them either way round
    return Shape(mesh, (hull,), dict(zip(values, unit(TIPS), strict=True)), rng.triangular(15, 26, 19) / EDGE)


def _ink(rng: Rng, colour: Colour) -> Colour:
    gold = look.hsv(rng.uniform(0.07, 0.15), rng.uniform(0.4, 0.85), rng.uniform(0.6, 0.95))
    while True:
        ink = rng.choices([look.pale(rng), look.dark(rng), gold, look.vivid(rng)], [6, 3, 4, 1])[0]
        if abs(look.brightness(ink) - look.brightness(colour)) > 0.22:
            return ink


def _material(rng: Rng, shape: Shape) -> Material:
    make = rng.weighted({"opaque": 4, "marbled": 4, "speckled": 2, "translucent": 2.5})
    edge_mm, clear = shape.scale * EDGE, make == "translucent"
    colour = rng.weighted({look.vivid: 7, look.dark: 1.5, look.pale: 1.5, look.dull: 1})(rng)
    second = look.any_colour(rng) if rng.flip(0.4) else look.varied(rng, colour, 0.5)
    family, span, strength = {
        "marbled": (rng.choice(["marble", "clouds", "wrinkles"]), rng.spread(1.5, 5), rng.uniform(0.4, 0.9)),
        "speckled": (rng.choice(["grain", "glitter"]), rng.spread(2, 7), rng.uniform(0.3, 0.8)),
    }.get(make, ("clouds", 3, rng.uniform(0, 0.4 if clear else 0.1)))
    shine = rng.spread(0.05, 0.7)
    material = Material(
        colour,
        (Layer.random(rng, family, edge_mm * span, second, strength),),
        shine=shine,
        sharpness=rng.spread(20, 500),
        glow=rng.uniform(0.3, 0.8) if clear else rng.uniform(0, 0.4),
        clear=rng.uniform(0.4, 1) if clear else 0.0,
        ink=_ink(rng, colour),
        ink_shine=shine * rng.spread(0.4, 2.5),
        markings=markings(rng.pooled(100), tuple(map(str, shape.ups)), rng.flip(0.6)),
    )
    return perhaps_pearled(rng, 0.4 * (make == "marbled"), material, edge_mm)


KIND = Kind(
    name="d4",
    values=(1, 2, 3, 4),
    shape=_shape,
    material=_material,
    counts={1: 1.5, 2: 1.5, 4: 5, 6: 3, 10: 2},
    cocked_deg=18,
    steepest_view_deg=55,
    mirrors=False,
    turned_views=True,
    top_power=1,
    found_size=(-0.19, 0.09),
    fine_print=True,
)
