"""Six-sided dice with pips."""

import math
from functools import cache, lru_cache

import cv2
import numpy as np

from knuckle_training.chance import Chance
from knuckle_training.render import material as look
from knuckle_training.render.geometry import Array
from knuckle_training.render.material import Colour, Layer, Markings, Material, texel_points
from knuckle_training.render.mesh import Mesh, blend, rounded_box, shrink_wrap
from knuckle_training.shapes.kind import Kind, Shape

TEXELS = 80
FACES = (2, 5, 3, 4, 1, 6)  # on +x, -x, +y, -y, +z, -z
_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
_PIPS = {
    1: [(0, 0)],
    2: _CORNERS[:2],
    3: [*_CORNERS[:2], (0, 0)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: [*_CORNERS, (-1, 0), (1, 0)],
}
_TEXEL_POINTS = texel_points(TEXELS)
_T, _S = (np.mgrid[:TEXELS, :TEXELS].astype(np.float32) + 0.5) * 2 / TEXELS - 1


@cache
def _body(edge_radius: float, corner_radius: float) -> tuple[Mesh, Array]:
    """A cube from -1 to 1 with rounded edges, its corners cut by a ball; and its collision hull."""

    def field(points: Array) -> Array:
        ball = np.linalg.norm(points, axis=-1) - corner_radius
        return -blend(-rounded_box(points, 1, edge_radius), -ball, 0.05)

    flat = min(1 - edge_radius * 0.6, np.sqrt((corner_radius**2 - 1) / 2) + 0.08)
    signs = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
    return shrink_wrap(field, (1, 1, 1)), np.concatenate([signs * np.roll([1, flat, flat], i) for i in range(3)])


def _shape(chance: Chance) -> Shape:
    mesh, hull = _body(chance.choice([0.03, 0.07, 0.12, 0.18, 0.26, 0.38]), chance.choice([1.36, 1.42, 1.5, 1.6, 2, 2]))
    ups = dict(zip(FACES, _TEXEL_POINTS.mean((1, 2)).round(), strict=True))
    return Shape(mesh, (hull,), dict(ups.items()), scale=chance.triangular(9, 24, 15) / 2)


def _lettering(chance: Chance, face: int) -> Array:
    """A maker's or casino's name: round the 1, or across the middle."""
    picture = np.zeros((TEXELS, TEXELS), np.uint8)
    ring = chance.uniform(0.42, 0.65)
    for step in np.linspace(-1, 1, 15 if face == 1 else 5):
        x, y = (ring * np.cos(step * 3), ring * np.sin(step * 3)) if face == 1 else (0, step * 0.45)
        stroke = (np.array([x, y]) + chance.numpy.uniform(-0.1, 0.1, (4, 2)) + 1) * TEXELS / 2
        cv2.polylines(picture, [stroke.astype(np.int32)], False, 255, 1, cv2.LINE_AA)
    return picture / 255


@lru_cache(512)
def _markings(seed: int, style: str, flat: float) -> Markings:
    """Pips for a die whose faces are flat out to `flat` from their middles."""
    chance = Chance(seed, style)
    asian, casino = style == "asian", style == "casino"
    radius = chance.uniform(0.22, 0.28) if casino else chance.triangular(0.115, 0.26, 0.19)
    step = chance.uniform(0.33, 0.47) if asian else chance.uniform(0.55, 0.66) if casino else chance.uniform(0.41, 0.6)
    step = min(step, (flat + 0.04 - radius) / 1.414)
    radius = min(radius, step * 0.53)
    depth = 0 if casino or chance.flip(0.2) else chance.uniform(0.2, 1.1)
    hollow = chance.uniform(0.35, 0.65) * chance.flip(0.04)
    lettered, worn = chance.flip(0.6 if casino else 0.04), chance.flip(0.15)
    ink, relief = np.zeros((6, TEXELS, TEXELS, 2), np.float32), np.zeros((6, TEXELS, TEXELS, 3), np.float32)
    for index, face in enumerate(FACES):
        centres, size, dish = np.array(_PIPS[face]) * step, radius, 1.0
        if face == 1 and (asian or chance.flip(0.2)):
            size *= chance.uniform(1.4, 2.3) if asian else chance.uniform(1, 1.6)
            dish = chance.uniform(1, 1.8) if asian and chance.flip(0.6) else 1  # wider than its paint
        elif face == 2 and chance.flip(0.5 if asian else 0.03):
            centres, size = np.array([(0, -0.85), (0, 0.85)]) * step, radius * 1.15
        elif face == 6:
            pitch = max(chance.uniform(0.95, 1.2), 2.03 * radius / step)
            centres = centres * (min(1, pitch * chance.uniform(0.52, 0.95)), pitch)
        elif chance.flip(0.6 if asian else 0.3):  # many makes draw the pips of the lower faces closer together
            centres = centres * max(chance.uniform(0.65, 1), 1.45 * radius / step)
        centres = centres @ chance.choice([np.eye(2), np.array([[0, 1], [-1, 0]])])
        for x, y in centres + chance.numpy.normal(0, 0.008, centres.shape):
            distance = np.hypot(_S - x, _T - y)
            inside = np.clip((size - distance) * TEXELS / 2 + 0.5, 0, 1)
            paint = inside * (distance >= size * hollow) * (chance.uniform(0.6, 1) if worn else 1)
            ink[index, ..., int(asian and (face == 1 or (face == 4 and seed % 4 > 0)))] += paint
            points = _TEXEL_POINTS[index]
            across, down = points[0, 1] - points[0, 0], points[1, 0] - points[0, 0]
            slope = (x - _S)[..., None] * across + (y - _T)[..., None] * down
            hollowed = np.clip((min(size * dish, 0.75) - distance) * TEXELS / 2 + 0.5, 0, 1)
            relief[index] += slope * (hollowed * depth * TEXELS / 2 / (size * dish))[..., None]
        if lettered and (face == 1 or (casino and face in (2, 6) and chance.flip(0.6))):
            ink[index, ..., 1] = np.maximum(ink[index, ..., 1], _lettering(chance, face) * (1 - ink[index, ..., 0]))
    return Markings(ink, relief)


def _contrasting(chance: Chance, body: Colour) -> Colour:
    gold = look.hsv(chance.uniform(0.1, 0.15), chance.uniform(0.4, 0.8), chance.uniform(0.65, 0.95))
    by_hue = chance.flip(0.15)  # such as red on black
    while True:
        ink = chance.choices(
            [look.dark(chance), look.pale(chance), look.vivid(chance), gold], [6, 6, 2 + 20 * by_hue, 1]
        )[0]
        if abs(look.brightness(ink) - look.brightness(body)) > (0.1 if by_hue else 0.27) and math.dist(ink, body) > 0.4:
            return ink


def _material(chance: Chance, shape: Shape) -> Material:
    make = chance.weighted({"white": 5, "plain": 4, "wood": 2, "marbled": 2, "speckled": 1, "clear": 3.5})
    edge_mm, clear = shape.scale * 2, make == "clear"
    style = chance.weighted({"western": 6, "asian": 5 * (make == "white") + 0.4, "casino": 4 * clear + 0.2})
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
    if style == "asian" and make == "white" and chance.flip(0.6):
        ink = look.hsv(chance.uniform(0.58, 0.68), chance.uniform(0.7, 1), chance.uniform(0.25, 0.7))
    red = look.hsv(chance.around(0.03), chance.uniform(0.7, 1), chance.uniform(0.55, 0.9))
    on_top = shape.mesh.points[shape.mesh.points[:, 2] > 0.95, :2]
    flat = min(1.15, round(float(np.linalg.norm(on_top, axis=1).max()) * 4) / 4)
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
        second_ink=(red if look.brightness(body) > 0.55 else ink) if style == "asian" else _contrasting(chance, body),
        ink_shine=shine * chance.spread(0.4, 2.5),
        markings=_markings(chance.pooled(60), style, max(flat, 0.88)),
    )


KIND = Kind(
    name="d6",
    values=(1, 2, 3, 4, 5, 6),
    shape=_shape,
    material=_material,
    counts={1: 1, 2: 1.5, 3: 2, 5: 4, 7: 4, 10: 4, 15: 2, 30: 0.3},
    cocked_deg=15,
    steepest_view_deg=52,
    mirrors=True,
    scene_share=1.0,
)
