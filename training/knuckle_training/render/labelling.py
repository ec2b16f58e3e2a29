"""Works out what a drawn stage shows of each piece."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from knuckle_training.kinds.kind import Kind, Shape
from knuckle_training.render.geometry import Array, looking, moved, unit
from knuckle_training.render.stage import Camera, Thing
from knuckle_training.scenes import Label

CLEARLY_HIDDEN, CLEARLY_IN_VIEW = 0.25, 0.07  # shares of a piece's top that are covered
STACKED_MM = 4.0  # a piece whose lowest point is higher lies on something
CROSSED_SHARE = 0.35  # of a stick, that others may cover and hide nothing
EDGE_ON = 0.15  # the cosine of the angle past which a face's numerals are only a smear


def label(kind: Kind, shape: Shape, thing: Thing, camera: Camera, ids: Array, held: bool = False) -> Label:
    points, normals = shape.mesh.samples
    world, normals = moved(points, thing.pose), unit(normals @ thing.pose[:3, :3].T)
    toward = unit(camera.eye - thing.pose[:3, 3])
    pixels = camera.pixels(world).astype(int)
    in_picture = ((pixels >= 0) & (pixels < camera.size_wh)).all(1)
    x, y = np.clip(pixels, 0, np.array(camera.size_wh) - 1).T
    top = np.maximum(normals[:, 2], 0) ** kind.top_power * (normals @ toward > 0.2) + 1e-9
    covered = float(top[in_picture & (ids[y, x] != thing.id)].sum() / top.sum())
    visible = float(top[in_picture].sum() / top.sum()) - covered
    spare, stacked_mm = (CROSSED_SHARE, math.inf) if kind.crosses else (0, STACKED_MM)

    value, tilt_deg = shape.showing(thing.pose)
    view_deg = math.degrees(math.acos(min(1.0, toward[2])))
    state: str | None = "ok"
    if covered > CLEARLY_HIDDEN + spare:
        state = "hidden"
    elif held:  # a crop cannot tell a palm from a pale table; the segmenter sees the whole hand
        state = None
    elif tilt_deg > kind.cocked_deg or world[:, 2].min() > stacked_mm:
        state = "cocked"
    elif covered > CLEARLY_IN_VIEW + spare or tilt_deg > kind.cocked_deg / 2 or view_deg > kind.steepest_view_deg:
        state = None
    legible = visible > 0.7 - spare and tilt_deg < kind.cocked_deg * 1.5 and view_deg < kind.steepest_view_deg
    outline = cv2.convexHull(camera.pixels(moved(shape.mesh.points, thing.pose)).astype(np.float32))
    outline = cv2.approxPolyDP(outline, 0.4, True).reshape(-1, 2)
    slant = _slant(thing.pose[:3, :3] @ shape.nearest_rest(thing.pose)[1], thing.pose[:3, 3], camera)
    numerals = tuple(_numerals(thing, camera, ids))
    return Label(kind.name, value if legible else None, outline, state, visible, view_deg, slant, numerals)


def _numerals(thing: Thing, camera: Camera, ids: Array) -> Iterator[tuple[float, float, int]]:
    toward = unit(camera.eye - thing.pose[:3, 3])
    for numeral in thing.material.markings.numerals if thing.material.markings else ():
        x, y = camera.pixels(moved(numeral.middle[None], thing.pose))[0].tolist()
        facing = unit(thing.pose[:3, :3] @ numeral.normal) @ toward > EDGE_ON
        if facing and 0 <= x < ids.shape[1] and 0 <= y < ids.shape[0] and ids[int(y), int(x)] == thing.id:
            yield round(x, 1), round(y, 1), int(numeral.text)


def _slant(facing: Array, spot: Array, camera: Camera) -> tuple[float, float]:
    """How far a direction points right and down, for a camera turned to look straight at the spot."""
    right, down, _ = looking(camera.eye, camera.target, camera.roll)[:3, :3]
    ray = unit(spot - camera.eye)
    x, y = unit([np.cross(down, ray), np.cross(ray, right)]) @ unit(facing)
    return round(float(x), 3), round(float(y), 3)
