"""A whole evening at one tray, from a seed: throws with a known result, and all the everyday trouble between them."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import cv2
import numpy as np

from knuckle_training.randomness import Rng
from knuckle_training.render import props
from knuckle_training.render.generators.compositing import Compositor
from knuckle_training.render.generators.film import DROP, LEATHER, ROLL, TRAY, Film, Poses, Toss
from knuckle_training.render.generators.pairs import true_gap_mm
from knuckle_training.render.geometry import Array, direction, place
from knuckle_training.render.layouts import Layout, resting
from knuckle_training.render.material import Material
from knuckle_training.render.stage import Camera, Lighting, Thing
from knuckle_vision.reading import Contact, Value

SIZE_WH = 640, 480
COUNTS = {"d6": (2, 5), "pig": (2,), "astragalus": (4,)}  # of the pieces in play; with five, some are kept
# The chance of each, at a throw.
KEEP, CUP, DROPPED, HIDING_HAND, QUICK_HAND, ONE_AT_A_TIME = 0.6, 0.07, 0.1, 0.04, 0.08, 0.06
NUDGE, KNOCK, LIGHT, HOVER, CLUTTER = 0.1, 0.04, 0.06, 0.05, 0.03
CUPS = LEATHER, (0.06, 0.06, 0.06), (0.6, 0.08, 0.08), (0.1, 0.2, 0.55), (0.85, 0.85, 0.8)
KNOCK_S = 0.2
TOUCHING_MM = UNSEEN_MM = 0.1
BESIDE_MM = TRAY.radius_mm + 32  # from the middle, where things lie beside the tray


@dataclass(frozen=True)
class Throw:
    """The truth of one throw. `count` is what the game expects to see, which it cannot say while dice are kept."""

    began_s: float
    rest_s: float
    values: tuple[Value, ...]
    kept: int  # how many of them
    count: int | None
    contact: Contact | None
    trouble: tuple[str, ...]  # what happened from its start to the next one's


class Evening(Film):
    def __init__(self, kind: str, seed: int, throws: int) -> None:
        rng = Rng(seed, f"evening/{kind}")
        counts = COUNTS.get(kind, (3,))
        super().__init__(kind, counts[seed % len(counts)], seed, SIZE_WH)
        eye = direction(-math.pi / 2, math.radians(rng.uniform(3, 25))) * 420
        things = (*self._stage.things, *self._score_card(rng)) if rng.flip(0.5) else self._stage.things
        self._stage = replace(self._stage, things=things, camera=replace(self._stage.camera, eye=eye))
        self._stages = [(0.0, self._stage)]  # each from when on
        self._knocks_s: list[float] = []
        self.throws: list[Throw] = []
        self.wait(0.6)
        kept_for = 0
        for _ in range(throws):
            kept_for = kept_for + 1 if self._lying and kept_for < 2 and self._count == 5 and rng.flip(KEEP) else 0
            self._play(rng, rng.sample(list(self._lying), rng.randint(1, len(self._lying))) if kept_for else None)
        self.collect(list(self._lying))

    def frames(self, fps: float, noise: float = 2.0) -> Iterator[tuple[float, Array]]:
        rng, (width, height), stages = Rng(0, "grain"), SIZE_WH, deque(self._stages)
        grain = rng.numpy.normal(0, noise, (height * 2, width * 2, 3)).round().astype(np.int8)
        for time_s, moment in self._moments(fps):
            while stages and stages[0][0] <= time_s:
                compositor = Compositor(stages.popleft()[1])
                drawn: Poses | None = None
            if moment.poses is not drawn:
                drawn, pieces = moment.poses, compositor.with_pieces(self._pieces(moment), self._shape.radius_mm)
            picture = reduce(compositor.over, moment.extras, pieces)
            if any(0 <= time_s - knock_s < KNOCK_S for knock_s in self._knocks_s):
                picture = cv2.blur(picture, (13, 5))
            top, left = rng.randrange(height), rng.randrange(width)
            yield time_s, cv2.add(picture, grain[top : top + height, left : left + width], dtype=cv2.CV_8U)

    def _play(self, rng: Rng, again: Sequence[int] | None) -> None:
        """Pick up the pieces, or only those to throw `again`; throw them; and let things happen."""
        trouble: list[str] = []

        def happens(name: str, chance: float) -> bool:
            trouble.extend([name] * rng.flip(chance))
            return name in trouble

        taken = list(self._lying if again is None else again)
        for grab in [[index] for index in taken] if happens("one at a time", ONE_AT_A_TIME) else [taken] * bool(taken):
            self.collect(grab)
            self.wait(rng.uniform(0.2, 0.7))
        began_s, kept = self.length_s, len(self._lying)
        if not kept and happens("cup", CUP):
            self.lift_cup(rng.choice(CUPS))
        else:
            self.throw(toss=DROP if happens("drop", DROPPED) else ROLL, under_hand=happens("hiding hand", HIDING_HAND))
        rest, contact = self.rests[-1], self._contact()
        if happens("quick hand", QUICK_HAND):
            self.wait(0.1)
        else:
            self.wait(rng.uniform(0.9, 1.6))
            if contact is not Contact.TOUCHING and happens("nudge", NUDGE):
                self.nudge(rng.choice(list(self._lying)))
            if happens("hover", HOVER):
                self.hover(rng.choice(list(self._lying)), 0.5)
            stage = self._stages[-1][1]
            if happens("knock", KNOCK):
                self._knocks_s.append(self.length_s)
                stage = replace(stage, camera=_knocked(rng, self._stage.camera))
            if happens("light", LIGHT):
                stage = replace(stage, lighting=_relit(rng, self._stage.lighting))
            if happens("clutter", CLUTTER):
                at = np.array([rng.choice([-1, 1]) * BESIDE_MM, rng.around(70), 0])
                stage = replace(stage, things=(*stage.things, props.clutter(rng, at)))
            if stage is not self._stages[-1][1]:
                self._stages.append((self.length_s, stage))
            self.wait(0.7 if {"nudge", "hover", "knock", "light"} & {*trouble} else 0.1)
        count = self._count if again is None else None
        self.throws.append(Throw(began_s, rest.time_s, rest.values, kept, count, contact, tuple(trouble)))

    def _contact(self) -> Contact | None:
        if self._kind.name != "pig":
            return None
        gap_mm = true_gap_mm(Layout((self._shape,) * 2, tuple(self._lying.values()), None))
        return Contact.TOUCHING if gap_mm < TOUCHING_MM else Contact.APART

    def _score_card(self, rng: Rng) -> tuple[Thing, ...]:
        """A card beside the tray, with a piece printed on it at its true size."""
        at = np.array([BESIDE_MM, rng.around(50), 0])
        card = replace(props.table(Material((0.9, 0.9, 0.86))), pose=place(at, scale=(20, 30, 1)))
        flattened = place((0, 0, 0.05), scale=(1, 1, 0.05)) @ resting(rng, self._shape, at)
        return card, Thing(self._shape.mesh, self.material, flattened @ place(scale=self._shape.scale))

    def _lands_well(self, poses: Poses, wanted: Sequence[Value] | None, touching: bool) -> bool:
        """Pieces may touch, but none is cocked: such a throw has no right reading."""
        return all(self._shape.showing(pose)[1] < self._kind.cocked_deg / 2 for pose in poses.values())

    def _flight(self, toss: Toss) -> list[Poses]:
        """It ends when the pieces stop to the eye, which is sooner than the physics does."""
        *flight, rest = super()._flight(toss)
        scale = np.array([self._shape.radius_mm] * 3 + [1])
        while flight and all(np.abs((flight[-1][index] - rest[index]) * scale).max() < UNSEEN_MM for index in rest):
            flight.pop()
        return [*flight, rest]


def _knocked(rng: Rng, camera: Camera) -> Camera:
    aside, span_mm = np.array([rng.around(10), rng.around(7), 0]), camera.span_mm * (1 + rng.around(0.03))
    return replace(camera, target=camera.target + aside, roll=math.radians(rng.around(4)), span_mm=span_mm)


def _relit(rng: Rng, lighting: Lighting) -> Lighting:
    gains = rng.uniform(0.4, 1.3) * np.exp(rng.around(0.2) * np.arange(-1, 2))
    first, second = (replace(lamp, colour=tuple(gains * lamp.colour)) for lamp in lighting.lamps)
    return replace(lighting, lamps=(first, second), sky=tuple(gains * lighting.sky))
