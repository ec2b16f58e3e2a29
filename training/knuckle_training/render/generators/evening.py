"""A whole evening at one tray, from a seed: throws with a known result, and all the everyday trouble between them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from knuckle_training.randomness import Rng
from knuckle_training.render import props
from knuckle_training.render.generators.compositing import Compositor
from knuckle_training.render.generators.film import TRAY, Film, Moment, Poses
from knuckle_training.render.generators.pairs import true_gap_mm
from knuckle_training.render.geometry import Array, direction, place
from knuckle_training.render.layouts import Layout, resting
from knuckle_training.render.material import Material
from knuckle_training.render.stage import Thing
from knuckle_training.sensor import add_noise
from knuckle_vision.reading import Contact, Value

SIZE_WH = 480, 360
COUNTS = {"d6": (2, 5), "pig": (2,), "astragalus": (4,)}  # of the pieces in play; with five, some are kept
# The chance of each, at a throw.
KEEP, CUP, HIDING_HAND, QUICK_HAND, ONE_AT_A_TIME = 0.6, 0.07, 0.04, 0.08, 0.06
NUDGE, KNOCK, LIGHT, HOVER, CLUTTER = 0.1, 0.04, 0.06, 0.05, 0.03
KNOCK_S = 0.2
TOUCHING_MM = 0.1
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
        self._compositor, self._drawn = Compositor(self._stage), (self._lying, np.empty(0))
        self._views: list[tuple[float, Array]] = [(-math.inf, np.eye(2, 3))]  # from when on
        self._lights: list[tuple[float, Array]] = [(-math.inf, np.ones(3))]
        self._clutter: list[tuple[float, Thing]] = []
        self.throws: list[Throw] = []
        self.wait(0.6)
        kept_for = 0
        for _ in range(throws):
            kept_for = kept_for + 1 if self._lying and kept_for < 2 and self._count == 5 and rng.flip(KEEP) else 0
            self._play(rng, rng.sample(list(self._lying), rng.randint(1, len(self._lying))) if kept_for else None)

    def frames(self, fps: float, noise: float = 2.0) -> Iterator[tuple[float, Array]]:
        rng, clutter, made = Rng(0, "grain"), list(self._clutter), None
        for time_s, picture in super().frames(fps, noise=0):
            if clutter and clutter[0][0] <= time_s:
                self._stage = replace(self._stage, things=(*self._stage.things, clutter.pop(0)[1]))
                self._compositor = Compositor(self._stage)
            (knocked_s, view), (_, gains) = _at(self._views, time_s), _at(self._lights, time_s)
            shaken = time_s - knocked_s < KNOCK_S
            if made is None or shaken or any(a is not b for a, b in zip(made[0], (picture, view, gains), strict=True)):
                seen = cv2.warpAffine(
                    cv2.transform(picture, np.diag(gains)), view, SIZE_WH, borderMode=cv2.BORDER_REFLECT
                )
                made = (None if shaken else picture, view, gains), cv2.blur(seen, (13, 5)) if shaken else seen
            yield time_s, add_noise(rng, made[1], noise)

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
            self.lift_cup()
        else:
            self.throw(under_hand=happens("hiding hand", HIDING_HAND))
        rest, contact = self.rests[-1], self._contact()
        if happens("quick hand", QUICK_HAND):
            self.wait(0.1)
        else:
            self.wait(rng.uniform(0.9, 1.6))
            if contact is not Contact.TOUCHING and happens("nudge", NUDGE):
                self.nudge(rng.choice(list(self._lying)))
            if happens("hover", HOVER):
                self.hover(rng.choice(list(self._lying)), 0.5)
            if happens("knock", KNOCK):
                view = cv2.getRotationMatrix2D(np.divide(SIZE_WH, 2).tolist(), rng.around(4), 1 + rng.around(0.03))
                self._views.append((self.length_s, view + np.array([[0, 0, rng.around(18)], [0, 0, rng.around(12)]])))
            if happens("light", LIGHT):
                self._lights.append(
                    (self.length_s, rng.uniform(0.55, 1.2) * np.exp(rng.around(0.12) * np.arange(-1, 2)))
                )
            if happens("clutter", CLUTTER):
                at = np.array([rng.choice([-1, 1]) * BESIDE_MM, rng.around(70), 0])
                self._clutter.append((self.length_s, props.clutter(rng, at)))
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

    def _draw(self, moment: Moment) -> Array:
        if moment.poses is not self._drawn[0] or not self._drawn[1].size:
            self._drawn = moment.poses, self._compositor.with_pieces(self._pieces(moment), self._shape.radius_mm)
        picture = self._drawn[1]
        for extra in moment.extras:
            picture = self._compositor.over(picture, extra)
        return picture


def _at(changes: Sequence[tuple[float, Array]], time_s: float) -> tuple[float, Array]:
    return next(change for change in reversed(changes) if change[0] <= time_s)
