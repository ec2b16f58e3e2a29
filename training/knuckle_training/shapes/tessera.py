"""Tesserae for Tali: cubes with 1, 3, 4 and 6 pips and two opposite blank faces."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from knuckle_training.chance import Chance
from knuckle_training.render import material as look
from knuckle_training.render.geometry import Array, unit
from knuckle_training.render.material import Layer, Markings, Material
from knuckle_training.render.mesh import Mesh
from knuckle_training.shapes.cube import NORMALS, any_body, flat_reach
from knuckle_training.shapes.cube_finish import MAKES, cube_finish
from knuckle_training.shapes.kind import Kind, Shape
from knuckle_training.shapes.pips import PIPS, pip_markings
from knuckle_training.shapes.rests import UnevenShape
from knuckle_training.shapes.sketch import Sketch, marked, oval
from knuckle_vision.reading import Value

FACES: tuple[Value, ...] = ("blank", "blank", 3, 4, 1, 6)


@lru_cache(128)
def _handmade(seed: int) -> tuple[Mesh, Array]:
    """A cube that is a little out of true, with faces that catch the light unevenly."""
    chance = Chance(seed, "tessera body")
    mesh, hull = any_body(chance)
    stretch = np.array([chance.uniform(0.88, 1.08), chance.uniform(0.92, 1.06), 1])
    waves = np.sin(mesh.points @ chance.numpy.normal(0, 2.5, (3, 3)) + chance.numpy.uniform(0, 6, 3))
    points = mesh.points * stretch + waves * chance.uniform(0.005, 0.03)
    return Mesh(points, unit(mesh.normals + waves * chance.uniform(0.02, 0.1)), mesh.triangles), hull * stretch


def _shape(chance: Chance) -> Shape:
    mesh, hull = _handmade(chance.pooled(60)) if chance.flip(0.6) else any_body(chance)
    ups = dict(zip(FACES, NORMALS, strict=True))
    return UnevenShape(mesh, (hull,), ups, chance.triangular(9, 24, 15) / 2, other_ups=(("blank", NORMALS[0]),))


@lru_cache(256)
def _cut_pips(seed: int, flat: float) -> Markings:
    """Pips cut by hand: plain, or a dot in one or two rings."""
    chance = Chance(seed, f"tessera/{flat}")
    rings = chance.weighted({0: 3, 1: 4, 2: 2.5})
    step, wobble = chance.uniform(0.42, 0.56), chance.uniform(0.005, 0.05)
    radius = chance.uniform(0.18, 0.26) if rings else chance.uniform(0.09, 0.2)
    stroke = radius * chance.uniform(0.2, 0.32) / max(rings, 1) ** 0.7
    sketches = [Sketch(min(1, flat / 1.12)) for _ in FACES]
    for sketch, face in zip(sketches, FACES, strict=True):
        size = radius * (chance.uniform(1, 1.6) if face == 1 else 1)
        pitch = np.array([step * chance.uniform(0.75, 1), max(step, radius * 2.2)]) if face == 6 else np.full(2, step)
        for spot in PIPS.get(face, ()):
            x, y = pitch * spot + chance.numpy.normal(0, wobble, 2)
            sketch.dot(x, y, size * (chance.uniform(0.22, 0.36) / rings**0.5 if rings else chance.uniform(0.85, 1.15)))
            for ring in range(1, rings + 1):
                reach = size * (ring + 0.4) / (rings + 0.4)
                sketch.line(oval(x, y, reach, reach), stroke)
        sketch.turn(90 * chance.randrange(4))
    return marked(sketches, chance.uniform(0.3, 1.1), min(1, chance.uniform(0.55, 1.4)))


def _natural(chance: Chance, make: str, edge_mm: float) -> Material:
    """Bone, wood or stone, stained with age, with soot or chalk in its pips."""
    bone = look.hsv(chance.uniform(0.08, 0.14), chance.uniform(0.1, 0.5), chance.uniform(0.65, 0.97))
    body, family = {
        "bone": (bone, chance.choice(["wood", "clouds"])),
        "wood": (look.timber(chance), "wood"),
        "stone": (look.dull(chance), chance.choice(["marble", "grain", "clouds"])),
    }[make]
    stain = look.shaded(look.timber(chance), 0.6)
    soot = look.shaded(look.timber(chance), chance.uniform(0.1, 0.4))
    return Material(
        body,
        (
            Layer.random(chance, family, edge_mm * chance.spread(1.5, 6), look.shaded(body, 0.65), chance.random()),
            Layer.random(chance, "clouds", edge_mm * chance.spread(2, 5), stain, chance.uniform(0, 0.4)),
            Layer.random(chance, "specks", edge_mm * chance.spread(2, 5), stain, chance.flip(0.3) * 0.5),
        ),
        shine=chance.spread(0.02, 0.3),
        sharpness=chance.spread(8, 100),
        glow=chance.uniform(0, 0.3),
        ink=soot if look.brightness(body) > 0.42 else look.pale(chance),
        second_ink=soot,
        ink_shine=0.02,
    )


def _material(chance: Chance, shape: Shape) -> Material:
    make = chance.weighted({"bone": 4, "wood": 2.5, "stone": 1.5, "printed": 1.5, "bought": 1.5})
    edge_mm, flat = shape.scale * 2, flat_reach(shape)
    if make == "bought":
        finish = cube_finish(chance, chance.weighted(MAKES | {"clear": 0}), edge_mm)
    elif make == "printed":
        finish = cube_finish(chance, chance.choice(["plain", "plain", "white"]), edge_mm)
        lines = Layer.random(chance, "stripes", edge_mm * chance.spread(0.3, 1), look.shaded(finish.colour, 0.8), 0.5)
        unpainted = look.brightness(finish.colour) > 0.4 and chance.flip(0.4)
        ink = look.shaded(finish.colour, chance.uniform(0.35, 0.6)) if unpainted else finish.ink
        finish = replace(finish, layers=(lines,), shine=chance.spread(0.03, 0.25), ink=ink)
    else:
        finish = _natural(chance, make, edge_mm)
    if chance.flip(0.8 if make == "bought" else 0.2):
        return replace(finish, markings=pip_markings(chance.pooled(30), "western", FACES, flat))
    return replace(finish, markings=_cut_pips(chance.pooled(80), flat))


KIND = Kind(
    name="tessera",
    values=(1, 3, 4, 6, "blank"),
    shape=_shape,
    material=_material,
    counts={1: 1, 2: 1, 4: 7, 6: 2, 9: 1.5},
    cocked_deg=15,
    steepest_view_deg=52,
    twin="d6",
    flat_topped=True,
    found_size=(-0.1, 0.11),
    mirrors=True,
    scene_share=0.125,
)
