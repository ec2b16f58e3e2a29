"""One labelled picture a seed."""

import math
from dataclasses import replace

import numpy as np

from knuckle_training.chance import Chance
from knuckle_training.render import props
from knuckle_training.render.geometry import UP, Array, direction, moved, place, turn
from knuckle_training.render.gl import draw
from knuckle_training.render.hands import PALM_HALF_THICKNESS_MM, hand_mesh, skin
from knuckle_training.render.labelling import label
from knuckle_training.render.layouts import Layout, lay_out
from knuckle_training.render.material import shaded, surface, varied
from knuckle_training.render.stage import HAND_ID, Camera, Lighting, Stage, Thing
from knuckle_training.scenes import Scene, encode_mask, encode_picture
from knuckle_training.shapes import kinds
from knuckle_training.shapes.kind import Kind

SIDE_PX = 416
SEEDS_PER_LAYOUT = 5  # physics costs more than drawing, so neighbouring seeds dress the same throw differently


def render_scene(kind_name: str, seed: int) -> Scene:
    """Pieces of one kind on some surface, before a camera's faults are added (see `knuckle_training.sensor`)."""
    chance, kind = Chance(seed, f"scene/{kind_name}"), kinds()[kind_name]
    layout = lay_out(kind_name, seed // SEEDS_PER_LAYOUT)
    return photograph(chance, kind, layout, _camera(chance, kind, layout))


def photograph(chance: Chance, kind: Kind, layout: Layout, camera: Camera, busy: bool = True) -> Scene:
    """Dress, light and draw a layout. A `busy` scene may have clutter and hands, or no pieces at all."""
    held = busy and layout.tray is None and len(layout.shapes) <= 5 and chance.flip(0.08)
    pieces = [] if busy and chance.flip(0.04) else dress(chance, kind, layout)
    top = surface(chance, max(camera.span_mm, 120))
    if pieces and chance.flip(0.15):  # white on white, wood on wood
        top = replace(top, colour=varied(chance, shaded(pieces[0].material.colour, 0.93), 0.08))

    clutter = [] if held or not busy else _clutter(chance, camera, layout)
    things = [*pieces, *clutter]
    if held or (busy and chance.flip(0.17)):
        things.append(_cupped_hand(chance, layout) if held else _reaching_hand(chance, camera))
    if layout.tray is not None:
        things += props.tray_things(chance, layout.tray, top if chance.flip(0.7) else None)
        top = surface(chance, camera.span_mm)
    elif not held and chance.flip(0.2):
        things.append(props.sheet(chance, somewhere(chance, camera), camera.span_mm))
    floor = props.table(top, -chance.uniform(35, 90) if held else -0.1)

    bgr, ids = draw(Stage(tuple(things), floor, Lighting.random(chance, camera), camera))
    labels = (label(kind, layout.shapes[piece.id - 1], piece, camera, ids, held) for piece in pieces)
    return Scene(
        encode_picture(bgr),
        tuple(found for found in labels if found.visible > 0.03),
        encode_mask(ids == HAND_ID),
        tuple(decoy(thing, camera) for thing in clutter),
    )


def dress(chance: Chance, kind: Kind, layout: Layout) -> list[Thing]:
    """The layout's pieces, as a matching set or as a mixed bag."""
    matching = (
        {shape: kind.material(chance, shape) for shape in dict.fromkeys(layout.shapes)} if chance.flip(0.35) else {}
    )
    return [
        Thing(shape.mesh, matching.get(shape) or kind.material(chance, shape), pose @ place(scale=shape.scale), number)
        for number, (shape, pose) in enumerate(zip(layout.shapes, layout.poses, strict=True), 1)
    ]


def _camera(chance: Chance, kind: Kind, layout: Layout) -> Camera:
    spots = np.array([pose[:3, 3] for pose in layout.poses])
    size_mm = (1.3 if kind.crosses else 2) * max(shape.radius_mm for shape in layout.shapes)
    span_mm = (float(np.ptp(spots[:, :2], axis=0).max()) + size_mm * 1.3) * chance.uniform(0.9, 1.4)
    span_mm = min(max(span_mm, size_mm * chance.spread(2.2, 8)), size_mm * 11)
    tilt_deg = chance.triangular(0, kind.steepest_view_deg, kind.steepest_view_deg / 4)
    return aim(chance, kind, layout, span_mm, tilt_deg, SIDE_PX)


def aim(
    chance: Chance, kind: Kind, layout: Layout, span_mm: float, tilt_deg: float, side_px: int, wander: float = 0.15
) -> Camera:
    """A camera that looks at the middle of the pieces, or up to `wander` of its picture's width aside."""
    spots = np.array([pose[:3, 3] for pose in layout.poses])
    target = (spots.min(0) + spots.max(0)) / 2 + direction(chance.angle()) * span_mm * chance.uniform(0, wander)
    distance_mm = max(span_mm * chance.spread(1.2, 5), 110)
    roll = chance.angle() if tilt_deg < kind.upright_from_deg else chance.around(0.35)
    eye = target + direction(chance.angle(), math.radians(tilt_deg)) * distance_mm
    return Camera(eye, target, span_mm, (side_px, side_px), roll)


def somewhere(chance: Chance, camera: Camera) -> Array:
    return np.asarray(camera.target * (1, 1, 0) + direction(chance.angle()) * camera.span_mm * chance.uniform(0.1, 0.6))


def _clutter(chance: Chance, camera: Camera, layout: Layout) -> list[Thing]:
    spots = np.array([pose[:2, 3] for pose in layout.poses])
    radii_mm = np.array([shape.radius_mm for shape in layout.shapes])

    def clear_of_pieces(thing: Thing) -> bool:
        points = moved(thing.mesh.samples[0], thing.pose)[:, None, :2]
        return bool((np.linalg.norm(points - spots, axis=-1) > radii_mm * 0.8).all())

    tries = chance.choice([0, 0, 2, 4, 9])
    return [*filter(clear_of_pieces, (props.clutter(chance, somewhere(chance, camera)) for _ in range(tries)))]


def decoy(thing: Thing, camera: Camera) -> tuple[float, float, float]:
    pixels = camera.pixels(moved(thing.mesh.samples[0], thing.pose))
    x, y = pixels.mean(0)
    return float(x), float(y), float(np.sqrt(np.linalg.eigvalsh(np.cov(pixels.T))[0]) * 3.5)


def _reaching_hand(chance: Chance, camera: Camera) -> Thing:
    mesh, heading = hand_mesh(chance.pooled(24)), chance.angle()
    scale = chance.uniform(0.55, 1.05) * min(1, camera.span_mm / 130)
    rotation = turn(UP, heading) @ turn((0, 1, 0), chance.uniform(0, 0.4)) @ turn((1, 0, 0), chance.gauss(0, 1.2))
    palm = camera.target - direction(heading + chance.around(0.5)) * (
        camera.span_mm * chance.uniform(0, 0.5) + 40 * scale
    )
    palm[2] = chance.uniform(2, 25) - (mesh.points @ rotation[2]).min() * scale
    return Thing(mesh, skin(chance), place(palm, rotation, scale), HAND_ID)


def _cupped_hand(chance: Chance, layout: Layout) -> Thing:
    middle = np.mean([pose[:3, 3] for pose in layout.poses], 0) * (1, 1, 0)
    rotation = turn(UP, chance.angle()) @ turn((1, 0, 0), math.pi)
    palm = middle - rotation[:, 0] * chance.uniform(0, 35) - UP * (PALM_HALF_THICKNESS_MM - 2)
    return Thing(hand_mesh(chance.pooled(24)), skin(chance), place(palm, rotation), HAND_ID)
