"""Four-sided dice, read at the top tip or along the base."""

from knuckle_training.chance import Chance
from knuckle_training.render import material as look
from knuckle_training.render.geometry import unit
from knuckle_training.render.material import Colour, Layer, Material
from knuckle_training.shapes.cube_finish import perhaps_pearled
from knuckle_training.shapes.d4_numerals import markings
from knuckle_training.shapes.kind import Kind, Shape
from knuckle_training.shapes.tetrahedron import EDGE, TIPS, body


def _shape(chance: Chance) -> Shape:
    mesh, hull = body(chance.choice([0.015, 0.04, 0.06, 0.09]), (chance.choice([0, 0, 0, 0.07, 0.13]),) * 4)
    values = chance.choice([(1, 2, 3, 4), (1, 2, 4, 3)])  # makers number them either way round
    return Shape(mesh, (hull,), dict(zip(values, unit(TIPS), strict=True)), chance.triangular(15, 26, 19) / EDGE)


def _ink(chance: Chance, colour: Colour) -> Colour:
    gold = look.hsv(chance.uniform(0.07, 0.15), chance.uniform(0.4, 0.85), chance.uniform(0.6, 0.95))
    while True:
        ink = chance.choices([look.pale(chance), look.dark(chance), gold, look.vivid(chance)], [6, 3, 4, 1])[0]
        if abs(look.brightness(ink) - look.brightness(colour)) > 0.22:
            return ink


def _material(chance: Chance, shape: Shape) -> Material:
    make = chance.weighted({"opaque": 4, "marbled": 4, "speckled": 2, "translucent": 2.5})
    edge_mm, clear = shape.scale * EDGE, make == "translucent"
    colour = chance.weighted({look.vivid: 7, look.dark: 1.5, look.pale: 1.5, look.dull: 1})(chance)
    second = look.any_colour(chance) if chance.flip(0.4) else look.varied(chance, colour, 0.5)
    family, span, strength = {
        "marbled": (chance.choice(["marble", "clouds", "wrinkles"]), chance.spread(1.5, 5), chance.uniform(0.4, 0.9)),
        "speckled": (chance.choice(["grain", "glitter"]), chance.spread(2, 7), chance.uniform(0.3, 0.8)),
    }.get(make, ("clouds", 3, chance.uniform(0, 0.4 if clear else 0.1)))
    shine = chance.spread(0.05, 0.7)
    material = Material(
        colour,
        (Layer.random(chance, family, edge_mm * span, second, strength),),
        shine=shine,
        sharpness=chance.spread(20, 500),
        glow=chance.uniform(0.3, 0.8) if clear else chance.uniform(0, 0.4),
        clear=chance.uniform(0.4, 1) if clear else 0.0,
        ink=_ink(chance, colour),
        ink_shine=shine * chance.spread(0.4, 2.5),
        markings=markings(chance.pooled(100), tuple(map(str, shape.ups)), chance.flip(0.6)),
    )
    return perhaps_pearled(chance, 0.4 * (make == "marbled"), material, edge_mm)


KIND = Kind(
    name="d4",
    values=(1, 2, 3, 4),
    shape=_shape,
    material=_material,
    counts={1: 1.5, 2: 1.5, 4: 5, 6: 3, 10: 2},
    cocked_deg=18,
    steepest_view_deg=55,
    mirrors=False,
    scene_share=0.125,
    turned_views=True,
    top_power=1,
    found_size=(-0.19, 0.09),
    fine_print=True,
)
