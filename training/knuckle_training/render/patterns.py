"""Grey patterns that colour surfaces and pieces: wood, cloth, print, scribbles and the like."""

import string
from collections.abc import Callable

import cv2
import numpy as np

from knuckle_training.chance import Chance
from knuckle_training.render.geometry import Array

SIDE = 512
_Y, _X = np.mgrid[:SIDE, :SIDE].astype(np.float32) / SIDE


def draw_pattern(family: str, seed: int) -> Array:
    return np.asarray(np.clip(FAMILIES[family](Chance(seed, family)), 0, 1) * 255, np.uint8)


def _noise(chance: Chance, across: float, down: float | None = None) -> Array:
    cells = chance.numpy.standard_normal((max(2, int(down or across)), max(2, int(across))), np.float32)
    return cv2.resize(cells, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def _fractal(chance: Chance, cells: float, falloff: float, stretch: float = 1.0) -> Array:
    total = sum(_noise(chance, min(cells * 2**i * stretch, SIDE), cells * 2**i) * falloff**i for i in range(5))
    return np.asarray(total / np.std(total))


def _warped(chance: Chance, picture: Array, reach: float) -> Array:
    x, y = (axis * SIDE + _noise(chance, chance.uniform(3, 10)) * reach for axis in (_X, _Y))
    return cv2.remap(picture.astype(np.float32), x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def _point(chance: Chance) -> tuple[int, int]:
    return chance.randrange(SIDE), chance.randrange(SIDE)


def _clouds(chance: Chance) -> Array:
    return 0.5 + 0.2 * _fractal(chance, chance.spread(3, 16), chance.uniform(0.4, 0.9))


def _grain(chance: Chance) -> Array:
    fine = _noise(chance, chance.spread(90, 400))
    return 0.5 + chance.uniform(0.15, 0.4) * fine + chance.uniform(0, 0.12) * _fractal(chance, 8, 0.8)


def _wood(chance: Chance) -> Array:
    rings = (_X * chance.spread(4, 40) + _noise(chance, 5, 3) * chance.uniform(0.2, 2)) % 1
    fibres = _fractal(chance, chance.spread(2, 8), 0.9, chance.spread(8, 40))
    planks = np.sin(np.floor(_X * chance.randint(1, 7)) * 37.0)
    return np.asarray(0.35 + chance.uniform(0, 0.5) * rings**2 + 0.17 * fibres + 0.12 * planks)


def _marble(chance: Chance) -> Array:
    veins = np.sin(_X * chance.uniform(5, 30) + _fractal(chance, 4, 0.5) * chance.uniform(1, 4))
    return np.asarray((0.5 + 0.5 * veins) ** chance.spread(0.6, 5))


def _swirls(chance: Chance) -> Array:
    """Pearly plastic: streaks that brighten slowly and end at a fold."""
    flow = _warped(chance, _fractal(chance, chance.uniform(3, 7), chance.uniform(0.15, 0.4)), chance.uniform(5, 40))
    streaks = (flow * chance.spread(0.5, 2)) % 1
    streaks = streaks if chance.flip(0.6) else np.abs(streaks * 2 - 1)
    return np.asarray(streaks ** chance.spread(0.8, 3) * (1.1 + 0.4 * _noise(chance, 12)))


def _weave(chance: Chance) -> Array:
    pitch = chance.spread(100, 600)
    threads = np.sin(_X * pitch) * np.sin(_Y * pitch * chance.uniform(0.5, 1.5))
    return _warped(chance, 0.5 + chance.spread(0.2, 1) * threads + 0.2 * _noise(chance, 200, 80), chance.uniform(0, 3))


def _stripes(chance: Chance) -> Array:
    pitch, duty = chance.spread(6, 50), chance.uniform(0.08, 0.6)
    bands = ((_X * pitch) % 1 < duty).astype(np.float32)
    if chance.flip(0.5):
        bands = chance.choice([np.maximum(bands, bands.T), (bands + bands.T) / 2, np.abs(bands - bands.T)])
    return _warped(chance, bands, chance.spread(0.3, 10))


def _dots(chance: Chance) -> Array:
    pitch = chance.spread(8, 50)
    x = _X * pitch + np.floor(_Y * pitch) * chance.choice([0, 0.5])
    distance = np.hypot(x % 1 - 0.5, (_Y * pitch) % 1 - 0.5)
    return _warped(chance, np.clip((chance.uniform(0.1, 0.38) - distance) * SIDE / pitch, 0, 1), chance.spread(0.2, 6))


def _blotches(chance: Chance) -> Array:
    field = _noise(chance, chance.spread(10, 110), chance.spread(10, 110))
    return np.asarray((field - chance.uniform(0, 1.3)) * chance.spread(2, 12))


def _wrinkles(chance: Chance) -> Array:
    folds = np.abs(_fractal(chance, chance.uniform(2, 5), 0.35, chance.spread(1, 3))).astype(np.float32)
    slope = cv2.Sobel(cv2.GaussianBlur(folds, (0, 0), chance.uniform(1, 4)), cv2.CV_32F, 1, 0)
    return np.asarray(0.5 + 0.22 * slope / slope.std())


def _collage(chance: Chance) -> Array:
    picture = np.full((SIDE, SIDE), 128, np.uint8)
    for reach in np.geomspace(120, chance.spread(3, 20), chance.randint(40, 400)):
        box = _point(chance), (reach * 2, reach * chance.spread(0.3, 2)), chance.uniform(0, 180)
        shade = chance.randrange(256)
        if chance.flip(0.55):
            cv2.ellipse(picture, box, shade, chance.choice([-1, -1, 2]), cv2.LINE_AA)
        else:
            cv2.fillConvexPoly(picture, cv2.boxPoints(box).astype(np.int32), shade, cv2.LINE_AA)
    return _warped(chance, picture / 255, chance.spread(0.3, 10))


def _specks(chance: Chance) -> Array:
    picture = np.zeros((SIDE, SIDE), np.uint8)
    largest = chance.spread(1, 9)
    for _ in range(int(chance.spread(15, 3000) / largest) + 5):
        cv2.circle(picture, _point(chance), int(chance.uniform(0, largest)), chance.randint(120, 255), -1, cv2.LINE_AA)
    return picture / 255


def _scribbles(chance: Chance) -> Array:
    picture = np.zeros((SIDE, SIDE), np.uint8)
    curl, width = chance.spread(0.02, 1.2), chance.choice([1, 1, 2, 3, 6])
    for _ in range(chance.randint(3, 30)):
        heading = chance.angle() + np.cumsum(chance.numpy.normal(0, curl, chance.randint(10, 90)))
        path = _point(chance) + np.cumsum(np.stack([np.cos(heading), np.sin(heading)], 1) * 6, 0)
        cv2.polylines(picture, [path.astype(np.int32)], False, 255, width, cv2.LINE_AA)
    return picture / 255


def _text(chance: Chance) -> Array:
    picture = np.zeros((SIDE, SIDE), np.uint8)
    for _ in range(chance.randint(5, 50)):
        words = "".join(chance.choices(string.ascii_letters + string.digits + " .:", k=chance.randint(1, 20)))
        cv2.putText(
            picture, words, _point(chance), chance.randrange(8), chance.spread(0.4, 2), 255, chance.randint(1, 3)
        )
    return picture / 255


def _keys(chance: Chance) -> Array:
    """Rounded tiles in rows, as on a keyboard or a game board."""
    pitch = chance.spread(5, 20)
    x = _X * pitch + np.floor(_Y * pitch) * chance.choice([0, 0.3, 0.5])
    power = chance.uniform(3, 12)
    distance = (np.abs(x % 1 - 0.5) ** power + np.abs((_Y * pitch) % 1 - 0.5) ** power) ** (1 / power)
    return np.asarray((chance.uniform(0.38, 0.49) - distance) * chance.spread(8, 60))


def _pile(chance: Chance) -> Array:
    """Carpet loops or knitting, lit from one side."""
    cells = chance.spread(14, 70)
    lumps = np.abs(_noise(chance, cells, cells * chance.spread(0.5, 2))) + 0.15 * _noise(chance, 250, 100)
    slope = cv2.Sobel(lumps, cv2.CV_32F, 0, 1)
    return np.asarray(0.75 - 0.35 * lumps + 0.15 * slope / slope.std())


def _glitter(chance: Chance) -> Array:
    sparks = _noise(chance, chance.spread(40, 220)) + 0.6 * _noise(chance, chance.spread(3, 14))
    return np.asarray((sparks - chance.uniform(0.3, 1.8)) * chance.spread(1, 5))


def _motifs(chance: Chance) -> Array:
    """Printed fruit and flowers: blobs with more seeds than a die has pips."""
    picture = np.zeros((SIDE, SIDE), np.uint8)
    for _ in range(chance.randint(5, 25)):
        centre, radius = np.array(_point(chance)), chance.spread(15, 70)
        cv2.ellipse(
            picture, (centre.tolist(), (radius * 2, radius * chance.uniform(1.3, 2)), chance.uniform(0, 180)), 150, -1
        )
        ring, seed_px = chance.uniform(0.3, 1), radius * chance.uniform(0.1, 0.3)
        for angle in np.linspace(0, 2 * np.pi, chance.randint(8, 24), endpoint=False):
            at = centre + np.array([np.cos(angle), np.sin(angle)]) * radius * ring * chance.uniform(0.7, 1.1)
            cv2.ellipse(picture, (at.tolist(), (seed_px * 1.6, seed_px), np.degrees(angle)), 255, -1, cv2.LINE_AA)
    return _warped(chance, picture / 255, chance.spread(1, 10))


FAMILIES: dict[str, Callable[[Chance], Array]] = {
    "blotches": _blotches,
    "clouds": _clouds,
    "collage": _collage,
    "dots": _dots,
    "glitter": _glitter,
    "grain": _grain,
    "keys": _keys,
    "marble": _marble,
    "motifs": _motifs,
    "pile": _pile,
    "scribbles": _scribbles,
    "specks": _specks,
    "stripes": _stripes,
    "swirls": _swirls,
    "text": _text,
    "weave": _weave,
    "wood": _wood,
    "wrinkles": _wrinkles,
}
