"""The faces of poker dice. The first ink is black and the second red."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from knuckle_training.kinds.common.cube import Faces
from knuckle_training.kinds.common.glyphs import Typeface, typeface
from knuckle_training.kinds.common.sketch import (
    BARE,
    BLUE,
    FIRST,
    GREEN,
    SECOND,
    Ink,
    Sketch,
    both_halves,
    box,
    marked,
    oval,
)
from knuckle_training.kinds.poker.courts import draw_court
from knuckle_training.randomness import Rng
from knuckle_training.render.material import Markings
from knuckle_vision.reading import Value

_HEART = both_halves([(0, -0.5), (0.2, -0.85), (0.55, -0.92), (0.88, -0.65), (0.92, -0.2), (0.55, 0.4), (0, 1)])
_STEM = both_halves([(0, 0), (0.08, 0.6), (0.35, 1)])
_SUITS = {
    "heart": [_HEART],
    "diamond": [both_halves([(0, -1.1), (0.8, 0), (0, 1.1)])],
    "spade": [_HEART * (0.95, -0.85) - (0, 0.15), _STEM],
    "club": [oval(0, -0.53, 0.44, 0.44), oval(-0.5, 0.2, 0.44, 0.44), oval(0.5, 0.2, 0.44, 0.44), _STEM - (0, 0.1)],
    "dot": [oval(0, 0, 0.9, 0.9)],
}
_SIDES = [(x, y) for x in (-1, 1) for y in (-1, -1 / 3, 1 / 3, 1)]
_ROWS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]
_THREES = [(x, y) for x in (-1, 1) for y in (-1, 0, 1)]
_ARRAYS: dict[Value, Sequence[Sequence[tuple[float, float]]]] = {
    "9": ([*_SIDES, (0, 0)], [*_ROWS]),
    "10": ([*_SIDES, (0, -0.62), (0, 0.62)], [*_THREES, (0, -1.15), (0, -0.38), (0, 0.38), (0, 1.15)]),
}
# Spanish dice have seven black dots and eight red ones where others have the 9 and the 10.
_SPANISH: dict[Value, list[tuple[float, float]]] = {
    "9": [*_THREES, (0, 0)],
    "10": [spot for spot in _ROWS if spot != (0, 0)],
}


@dataclass(frozen=True)
class _Make:
    style: str
    typeface: Typeface
    indexed: bool  # whether the corners carry the value
    framed: bool
    packed: bool  # whether pips stand three abreast, and not as on a card
    stroke: float
    letter_height: float


def _suit(sketch: Sketch, suit: str, x: float, y: float, size: float, ink: Ink, upright: bool = True) -> None:
    for outline in _SUITS[suit]:
        sketch.fill(outline * (size if upright else -size) + np.array([x, y]), ink)


def _indices(sketch: Sketch, make: _Make, value: Value, ink: Ink, twice: bool = True) -> None:
    for _ in range(1 + twice):
        sketch.text(make.typeface, str(value).upper(), (-0.74, -0.62), 0.36, ink, widest=0.32)
        sketch.turn(180)


def _number(rng: Rng, sketch: Sketch, make: _Make, value: Value, ink: Ink) -> None:
    suit = rng.choice(["heart", "diamond"] if ink == SECOND else ["spade", "club"])
    spots, size = _ARRAYS[value][make.packed], rng.uniform(0.16, 0.21)
    if make.style == "spanish":
        suit, spots = "dot", _SPANISH[value] if rng.flip(0.7) else _ARRAYS[value][1]
    across = 0.38 if make.indexed else rng.uniform(0.45, 0.6)
    down, two_way = rng.uniform(0.52, 0.6) if make.packed else rng.uniform(0.6, 0.67), rng.flip(0.6)
    for x, y in spots:
        _suit(sketch, suit, x * across, y * down, size, ink, upright=y <= 0 or not two_way)
    if make.indexed:
        _indices(sketch, make, value, ink)


def _ace(rng: Rng, sketch: Sketch, make: _Make) -> None:
    suit = "dot" if make.style == "spanish" else rng.weighted({"spade": 6, "club": 3, "dot": 1, "heart": 0.5})
    ink = SECOND if suit in ("dot", "heart") else FIRST
    size = rng.uniform(0.3, 0.6) if suit == "dot" else rng.uniform(0.45, 0.62 if make.indexed else 0.82)
    _suit(sketch, suit, 0, 0, size, ink)
    if rng.flip(0.3):
        _suit(sketch, suit, 0, 0, size * 0.72, BARE)
        _suit(sketch, suit, 0, 0, size * rng.uniform(0.3, 0.58), ink)
    if make.indexed:
        _indices(sketch, make, "a", ink)


def _court(rng: Rng, sketch: Sketch, make: _Make, value: Value, ink: Ink) -> None:
    scale, two_inks = sketch.scale, make.stroke < 0.035 and rng.flip(0.6)
    sketch.scale *= 0.85 if make.indexed else rng.uniform(0.9, 1.02)
    draw_court(rng, sketch, value, FIRST if two_inks else ink, ink, make.stroke)
    sketch.scale = scale
    if make.framed:
        sketch.line(box(0.55 if make.indexed else 0.84, 0.86), make.stroke, ink)
    if make.indexed:
        _indices(sketch, make, value, ink, twice=make.framed or make.packed)


@lru_cache(320)
def card_markings(seed: int, faces: Faces, flat: float) -> Markings:
    rng = Rng(seed, f"cards/{faces}/{flat}")
    style = rng.weighted({"cards": 6, "letters": 1.5, "lettered courts": 1, "spanish": 1.5})
    indexed, framed = style == "cards" and rng.flip(0.55), rng.flip(0.35)
    packed, stroke = style == "spanish" or rng.flip(0.15 if indexed else 0.6), rng.uniform(0.025, 0.055)
    make = _Make(style, typeface(rng), indexed, framed, packed, stroke, rng.uniform(0.9, 1.4))
    courts = [BLUE, GREEN, SECOND] if rng.flip(0.5) else rng.choices([FIRST, SECOND, GREEN, BLUE], k=3)
    numbers = rng.weighted({(FIRST, SECOND): 6, (SECOND, FIRST): 3, (FIRST, FIRST): 0.5, (SECOND, SECOND): 0.5})
    if style == "spanish":
        numbers, courts = (FIRST, SECOND), [FIRST, rng.choice([FIRST, FIRST, SECOND]), SECOND]
    inks: dict[Value, Ink] = dict(zip(("9", "10", "j", "q", "k"), (*numbers, *courts), strict=True))
    scale = rng.uniform(0.86, 1) * min(1, flat / 1.15)
    sketches = [Sketch(scale) for _ in faces]
    for sketch, value in zip(sketches, faces, strict=True):
        ink = inks.get(value) or rng.choice([FIRST, SECOND])
        is_court = value in ("j", "q", "k")
        if (style == "letters" and (value != "a" or rng.flip(0.6))) or (is_court and style != "cards"):
            sketch.text(make.typeface, str(value).upper(), (0, 0), make.letter_height, ink, widest=1.45)
        elif is_court:
            _court(rng, sketch, make, value, ink)
        elif value == "a":
            _ace(rng, sketch, make)
        else:
            _number(rng, sketch, make, value, ink)
        sketch.turn(90 * rng.randrange(4))
    return marked(sketches, rng.uniform(0.15, 0.6) * rng.flip(0.5), min(1, rng.uniform(0.7, 2)))
