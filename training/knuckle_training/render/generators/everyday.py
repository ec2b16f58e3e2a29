"""A few dice of the commonest makes, mostly lying apart, as photos show them.

Among all the makes, white dice with black pips are rarer than dominoes and buttons, and a model takes them for those.
"""

from dataclasses import replace

import numpy as np

from knuckle_training.kinds import kinds
from knuckle_training.kinds.common.cube import faces_of, flat_reach
from knuckle_training.kinds.common.cube_finish import cube_finish, perhaps_pearled
from knuckle_training.kinds.common.pips import pip_markings
from knuckle_training.kinds.d6.numerals import numeral_markings
from knuckle_training.kinds.kind import Shape
from knuckle_training.randomness import Rng
from knuckle_training.render import material as look
from knuckle_training.render.generators.stills import aim, photograph
from knuckle_training.render.geometry import UP, direction, place
from knuckle_training.render.layouts import Layout, resting, scatter
from knuckle_training.render.material import Material
from knuckle_training.render.physics import TrayWalls
from knuckle_training.scenes import Scene

SIDE_PX = 352
OVERHEAD_SHARE, OVERHEAD_DEG = 0.6, 20
STACKED_SHARE = 0.12
TRAY_SHARE = 0.4  # from afar, a tray with dice in it looks like one die with its pips


def render_everyday(seed: int) -> Scene:
    rng, kind = Rng(seed, "everyday"), replace(kinds()["d6"], material=_material, matching_share=0.6)
    shapes = [kind.shape(rng)] * rng.choice([1, 2, 2, 3, 3, 5, 6])
    size_mm = shapes[0].radius_mm
    in_tray = rng.flip(TRAY_SHARE)
    spots = scatter(rng, shapes, size_mm * rng.uniform(1, 3 if in_tray else 5))
    reach_mm = float(np.linalg.norm(spots, axis=1).max()) + size_mm * rng.spread(1, 5)
    tray = TrayWalls(reach_mm, rng.choice([4, 4, 4, 6, 8, 48, 48]), rng.uniform(0, 0.5), rng.uniform(8, 35))
    poses = [resting(rng, shapes[0], spot) for spot in spots]
    if len(poses) > 1 and rng.flip(STACKED_SHARE):
        above = resting(rng, shapes[0], spots[0] + direction(rng.angle()) * size_mm * rng.uniform(0.25, 0.6))
        poses[1] = place(UP * poses[0][2, 3] * 2) @ above
    layout = Layout(tuple(shapes), tuple(poses), tray if in_tray else None)
    span_mm = max(float(np.ptp(spots, axis=0).max()) + size_mm * 3, size_mm * rng.spread(3, 16))
    span_mm = reach_mm * rng.uniform(2.8, 5) if in_tray else span_mm
    tilt_deg = rng.uniform(0, OVERHEAD_DEG if in_tray or rng.flip(OVERHEAD_SHARE) else kind.steepest_view_deg)
    camera = aim(rng, kind, layout, span_mm, tilt_deg, SIDE_PX, wander=0.1, nearest_mm=70)
    return photograph(rng, kind, layout, camera, busy=rng.flip(0.3), plain=rng.flip(0.5))


def _material(rng: Rng, shape: Shape) -> Material:
    make = rng.weighted({"white": 5, "plain": 3, "wood": 1, "clear": 1.5})
    asian, edge_mm = make == "white" and rng.flip(0.25), shape.scale * 2
    finish, faces, flat = cube_finish(rng, make, edge_mm, asian), faces_of(shape), flat_reach(shape)
    if rng.flip({"plain": 0.8, "clear": 0.3}.get(make, 0)):
        finish = replace(finish, markings=numeral_markings(rng.pooled(70), faces, flat))
        return perhaps_pearled(rng, 0.6, finish, edge_mm)
    if make in ("white", "wood") and not asian:
        faded = rng.flip(0.12)  # pips that have lost their paint, or whose paint catches the light
        worn = look.shaded(look.varied(rng, finish.colour, 0.3), rng.uniform(0.5, 0.78))
        ink = worn if faded else look.hsv(0, 0, rng.uniform(0, 0.15))
        finish = replace(finish, ink=ink, second_ink=ink, ink_shine=rng.spread(0.02, 1))
    style = "asian" if asian else "casino" if make == "clear" and rng.flip(0.8) else "western"
    return replace(finish, markings=pip_markings(rng.pooled(30), style, faces, flat))
