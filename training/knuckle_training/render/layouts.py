"""How pieces come to lie: thrown, swept together, set in a block, or dropped on one another."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.spatial.transform import Rotation

from knuckle_training.chance import Chance
from knuckle_training.render.geometry import UP, Array, direction, place, turn, turn_up
from knuckle_training.render.physics import Tray, World
from knuckle_training.shapes import kinds
from knuckle_training.shapes.kind import Shape


@dataclass(frozen=True)
class Layout:
    shapes: tuple[Shape, ...]
    poses: tuple[Array, ...]
    tray: Tray | None


def tumbled(chance: Chance) -> Array:
    return np.asarray(Rotation.from_quat(chance.numpy.normal(size=4)).as_matrix())


def resting(chance: Chance, shape: Shape, xy: Array, heading: float | None = None) -> Array:
    """A pose on the floor, showing any value with equal chance."""
    rotation = turn(UP, chance.angle() if heading is None else heading) @ turn_up(chance.choice([*shape.ups.values()]))
    return place((*xy[:2], 0.05 - shape.lowest_mm(rotation)), rotation)


def scatter(chance: Chance, shapes: Sequence[Shape], radius_mm: float) -> list[Array]:
    """A spot for each piece, clear of the others, within the radius if they fit."""
    spots: list[Array] = []
    for shape in shapes:
        while True:
            spot = direction(chance.angle()) * radius_mm * math.sqrt(chance.random())
            gaps = (
                math.dist(spot, at) - 0.9 * (shape.radius_mm + other.radius_mm)
                for at, other in zip(spots, shapes, strict=False)
            )
            if all(gap > 0 for gap in gaps):
                break
            radius_mm *= 1.003
        spots.append(spot)
    return spots


def _thrown(chance: Chance, world: World, shapes: Sequence[Shape], spots: list[Array], tray: Tray | None) -> None:
    for index, (shape, spot) in enumerate(zip(shapes, spots, strict=True)):
        pose = place(spot + UP * shape.radius_mm * chance.uniform(1, 2), tumbled(chance))
        world.put(index, pose, direction(chance.angle()) * chance.uniform(0, 150), chance.numpy.normal(0, 6, 3))


def _set_down(chance: Chance, world: World, shapes: Sequence[Shape], spots: list[Array], tray: Tray | None) -> None:
    for index, (shape, spot) in enumerate(zip(shapes, spots, strict=True)):
        world.put(index, resting(chance, shape, spot))


def _gathered(chance: Chance, world: World, shapes: Sequence[Shape], spots: list[Array], tray: Tray | None) -> None:
    _set_down(chance, world, shapes, spots, tray)
    world.gather(chance.uniform(0.1, 0.45))


def _block(chance: Chance, world: World, shapes: Sequence[Shape], spots: list[Array], tray: Tray | None) -> None:
    pitch_mm = max(float(_extent_mm(shape).max()) for shape in shapes) * 1.03
    side = math.ceil(math.sqrt(len(shapes) * chance.uniform(1, 1.4)))
    for index, cell in enumerate(chance.sample(range(side * side), len(shapes))):
        xy = (np.array(divmod(cell, side)) - (side - 1) / 2) * pitch_mm
        world.put(index, resting(chance, shapes[index], xy, chance.randrange(4) * math.pi / 2 + chance.around(0.04)))


def _heaped(chance: Chance, world: World, shapes: Sequence[Shape], spots: list[Array], tray: Tray | None) -> None:
    """Every third piece is let go against a wall or over its neighbour."""
    _set_down(chance, world, shapes, spots, tray)
    for index in range(len(shapes) > 1, len(shapes), 3):
        shape = shapes[index]
        if tray is not None and (index == 0 or chance.flip(0.5)):
            heading = (index % tray.sides) * math.tau / tray.sides
            spot = direction(heading) * (tray.radius_mm - shape.radius_mm * 0.85)
            spot += direction(heading + math.pi / 2) * chance.around(tray.radius_mm / tray.sides)
            lift_mm = 0.0
        else:
            heading, on_top = chance.angle(), chance.flip(0.3)
            spot = spots[index - 1] - direction(heading) * shape.radius_mm * (
                chance.uniform(0.2, 0.6) if on_top else 1.3
            )
            lift_mm = shapes[index - 1].radius_mm * (1.4 if on_top else 0.5)
        lean = turn(direction(heading + math.pi / 2), chance.uniform(0.3, 0.75) * (lift_mm < shape.radius_mm))
        rotation = lean @ resting(chance, shape, spot, heading + chance.around(0.2))[:3, :3]
        world.put(index, place(spot + UP * (lift_mm - shape.lowest_mm(rotation)), rotation))


def _crossed(chance: Chance, world: World, shapes: Sequence[Shape], spots: list[Array], tray: Tray | None) -> None:
    """Sticks are let go close together, each a little above the last."""
    closeness, lift_mm = chance.uniform(0.18, 0.5), 0.0
    for index, (shape, spot) in enumerate(zip(shapes, spots, strict=True)):
        world.put(index, place(UP * lift_mm) @ resting(chance, shape, spot * closeness))
        lift_mm += _extent_mm(shape)[2] * 1.1


def _abreast(chance: Chance, world: World, shapes: Sequence[Shape], spots: list[Array], tray: Tray | None) -> None:
    """Sticks lie side by side, touching or fanned out."""
    looseness = chance.choice([0.03, 0.3, 1])
    pitches_mm = np.array([_extent_mm(shape)[1] * (1.03 + chance.uniform(0, 2) * looseness) for shape in shapes])
    for index, y in enumerate(np.cumsum(pitches_mm) - pitches_mm / 2 - pitches_mm.sum() / 2):
        xy = np.array([chance.around(0.5) * shapes[index].radius_mm, y])
        world.put(index, resting(chance, shapes[index], xy, chance.around(0.25) * looseness))


def _extent_mm(shape: Shape) -> Array:
    return np.asarray(np.ptp(np.concatenate(shape.hulls), axis=0) * shape.scale)


_Start = Callable[[Chance, World, Sequence[Shape], list[Array], Tray | None], None]
_STARTS: dict[_Start, float] = {_thrown: 2, _set_down: 2.5, _gathered: 3, _block: 1, _heaped: 6}
_CROSSING_STARTS: dict[_Start, float] = {_thrown: 1, _gathered: 1, _heaped: 1, _crossed: 6, _abreast: 2.5}


@lru_cache(4)
def lay_out(kind_name: str, seed: int) -> Layout:
    chance, kind = Chance(seed, f"layout/{kind_name}"), kinds()[kind_name]
    count = chance.weighted(kind.counts)
    makes = [kind.shape(chance) for _ in range(chance.choice([1, 1, 2, 4]))]
    shapes = [chance.choice(makes) for _ in range(count)]
    start = chance.weighted(_CROSSING_STARTS if kind.crosses else _STARTS)
    size_mm = max(shape.radius_mm for shape in shapes)
    spots = scatter(chance, shapes, size_mm * math.sqrt(count) * chance.uniform(0.9, 1.8))
    tray = None
    if chance.flip(0.55 if start is _heaped else 0.25):
        reach_mm = max(float(np.linalg.norm(spot)) for spot in spots) + size_mm * chance.uniform(1.1, 2.5)
        tray = Tray(reach_mm, chance.choice([4, 4, 6, 8, 48]), chance.uniform(0, 0.6), chance.uniform(8, 30))
    world = World(shapes, tray, friction=1.0 if start is _heaped else 0.3, damping=0.8)
    start(chance, world, shapes, spots, tray)
    return Layout(tuple(shapes), tuple(world.settle(1.0)), tray)
