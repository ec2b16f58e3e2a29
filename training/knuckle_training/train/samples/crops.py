"""What a classifier learns from: crops of pieces, and of what a segmenter might mistake for one."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, smooth_l1_loss

from knuckle_models.classifier import CROP_MARGIN, CROP_PX, STATES, to_crop_size
from knuckle_training.kinds import kinds
from knuckle_training.kinds.kind import ANY_ROLL_DEG, Kind
from knuckle_training.randomness import Rng
from knuckle_training.scenes import Array, Label, Scene
from knuckle_training.sensor import develop, develop_well
from knuckle_training.train.samples.batches import batched
from knuckle_training.train.samples.marks import channels_of, mark_loss, mark_map
from knuckle_training.troubles import covered, hard_shadow, shaken, tone_mapped

REAL_SCENE_SHARE = 0.2
SMALLEST_CROP_PX, SMALLEST_FINE_CROP_PX = 24, 44
COCKED_REPEATS = 3  # cocked pieces are rare, and hard to tell from flat ones seen at a slant
CRISP_SHARE = 0.4  # a large photo's crop is shrunk so far that little of the camera's faults is left
UNKNOWN = -1  # a value that does not show, or a state on the borderline
NO_SLANT = np.full(2, np.nan, np.float32)
SLANT_WEIGHT = 3.0
SIDEWAYS_SHARE = 0.08  # of slightly tilted cameras, those that are mounted any way round after all
COVERED_SHARE, SMEARED_SHARE, SHADOWED_SHARE = 0.05, 0.025, 0.08
HIDDEN_FROM, IN_VIEW_TO = 0.22, 0.07  # shares of a piece that a card covers
NONE, HIDDEN = STATES.index("none"), STATES.index("hidden")
_DISC = cv2.circle(np.zeros((CROP_PX, CROP_PX), np.uint8), (CROP_PX // 2,) * 2, round(CROP_PX * 0.36), 1, -1) > 0


def crop_batches(
    kind: str, rng: Rng, rendered: Sequence[Scene], real: Sequence[Scene], size: int
) -> Iterator[list[Array]]:
    return batched(rng, crop_samples(rng, kinds()[kind], rendered, real), size)


def crop_samples(rng: Rng, kind: Kind, rendered: Sequence[Scene], real: Sequence[Scene]) -> Iterator[list[Array]]:
    """Each is a crop, the index of its value, the index of its state, its slant and, for fine print, its numerals."""
    steep = [scene for scene in rendered if scene.labels and scene.labels[0].view_deg > ANY_ROLL_DEG]
    rendered = [*rendered, *steep]  # they are few, and the hardest
    while True:
        scene = rng.choice(real if real and rng.flip(REAL_SCENE_SHARE) else rendered)
        yield from ([np.asarray(part) for part in crop] for crop in _crops(rng, kind, scene))


def crop_loss(
    outputs: tuple[Tensor, ...],
    value: Tensor,
    state: Tensor,
    slant: Tensor | None = None,
    numerals: Tensor | None = None,
) -> Tensor:
    value_loss, state_loss = verdict_losses(outputs[0].float(), outputs[1].float(), value, state)
    loss = (value_loss + 0.6 * state_loss).mean()
    if slant is not None:
        misses = smooth_l1_loss(outputs[3].float(), slant.nan_to_num(), reduction="none", beta=0.05)
        loss = loss + SLANT_WEIGHT * (misses * slant.isfinite()).mean()
    return loss if numerals is None else loss + mark_loss(outputs[4], numerals)


def verdict_losses(values: Tensor, states: Tensor, value: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    """Each crop's. Where the value does not show, it is pulled toward even odds, so that confidence means something.

    What is no piece is pulled far less, or else a plain die that looks a little like a domino has its value doubted.
    """
    uneven = -torch.where(state == NONE, 0.02, 0.1) * (values.log_softmax(1).mean(1) + math.log(values.shape[1]))
    some_piece = -states.log_softmax(1)[:, :NONE].logsumexp(1)
    return (
        torch.where(value != UNKNOWN, cross_entropy(values, value.clamp(0), reduction="none"), uneven),
        torch.where(state != UNKNOWN, cross_entropy(states, state.clamp(0), reduction="none"), some_piece),
    )


def _crops(rng: Rng, kind: Kind, scene: Scene) -> Iterator[tuple[Array | int, ...]]:
    bgr = scene.bgr
    labels = [label for label in scene.labels if label.visible > 0.45 and label.circle[1] > SMALLEST_CROP_PX]
    labels = [label for label in labels if not could_pass_for(kind, label)]
    cocked = [label for label in labels if label.state == "cocked" and label.kind == kind.name]
    for label in rng.sample(labels, min(len(labels), 8 if scene.rendered else 5)) + cocked * COCKED_REPEATS:
        centre, diameter = label.circle
        centre = centre + rng.numpy.normal(0, (0.015 if label.axis is not None else 0.045) * diameter, 2)
        diameter *= math.exp(rng.gauss(*kind.found_size))
        crop, slant, *numerals = _cut(rng, kind, scene, bgr, centre, diameter, label)
        if label.kind != kind.name:
            yield crop, UNKNOWN, NONE, NO_SLANT, *numerals
        else:
            yield *_obscured(rng, crop, *answers(kind, label), slant if label.visible > 0.7 else NO_SLANT), *numerals
    for centre, diameter in mistakes(rng, scene, bgr) if scene.complete else ():
        if not any(label.could_be(centre, diameter) for label in scene.labels):
            crop, _, *numerals = _cut(rng, kind, scene, bgr, centre, diameter)
            yield _obscured(rng, crop, UNKNOWN, NONE, NO_SLANT)[0], UNKNOWN, NONE, NO_SLANT, *numerals


def _obscured(rng: Rng, crop: Array, value: int, state: int, slant: Array) -> tuple[Array, int, int, Array]:
    """Now and then under a card, or so shaken that it cannot be read. It is a piece all the same."""
    if rng.flip(SMEARED_SHARE):
        return shaken(rng, crop, 0.3, 0.15), UNKNOWN, UNKNOWN, NO_SLANT
    if rng.flip(COVERED_SHARE):
        crop, card = covered(rng, crop)
        if (share := card[_DISC].mean()) > IN_VIEW_TO:
            return (crop, UNKNOWN, HIDDEN, NO_SLANT) if share > HIDDEN_FROM else (crop, value, UNKNOWN, slant)
    return crop, value, state, slant


def answers(kind: Kind, label: Label) -> tuple[int, int]:
    """The indices of its value and of its state."""
    value = UNKNOWN if label.value is None else kind.values.index(label.value)
    return value, UNKNOWN if label.state is None else STATES.index(label.state)


def could_pass_for(kind: Kind, label: Label) -> bool:
    """Taught that a poker die's red ace is no piece, the d6 model doubts every red 1; and the other way round."""
    if kind.like_pips and label.kind == "d6":
        return label.value in (1, None)
    like_pips = kinds()[label.kind].like_pips if kind.flat_topped and label.kind != kind.name else ()
    return bool(like_pips) and label.value in (*like_pips, None)


def mistakes(rng: Rng, scene: Scene, bgr: Array) -> Iterator[tuple[Array, float]]:
    """Clutter, a patch of the table, part of a piece, a whole group, or the gap beside a piece."""
    size = np.array(bgr.shape[1::-1])
    known = [*scene.decoys, *((*one.centre, one.diameter) for one in scene.false_finds)]
    decoys = [(x, y, diameter) for x, y, diameter in known if 0 < x < size[0] and 0 < y < size[1]]
    for x, y, diameter in rng.sample(decoys, min(len(decoys), 1 if scene.labels else 4)):
        yield (
            np.array([x, y]) + rng.numpy.normal(0, diameter * 0.05, 2),
            max(10, diameter * rng.uniform(0.85, 1.3)),
        )
    if scene.labels and rng.flip(0.6 if len(scene.labels) < 3 else 0.3):
        return
    # The busiest of a few spots, or any: a network that never sees bare felt takes it for a piece.
    spots = (rng.numpy.uniform(0.08, 0.92, (rng.choice([1, 4, 4]), 2)) * size).astype(int)
    x, y = max(spots, key=lambda at: cv2.meanStdDev(bgr[at[1] - 12 : at[1] + 12, at[0] - 12 : at[0] + 12])[1].sum())
    if not scene.labels or rng.flip(0.4):
        yield np.array([x, y]), rng.spread(14, 110)
    if scene.labels:
        centre, diameter = rng.choice(scene.labels).circle
        step, scale = rng.choice([(0.3, 0.3), (0.25, 0.42), (0.28, 0.48), (0.4, 2.3), (0.55, 0.9)])
        angle = rng.angle()
        step *= rng.uniform(1 if scale > 0.5 else 0.3, 1.3)
        offset = np.array([math.cos(angle), math.sin(angle)]) * step * diameter
        yield centre + offset, diameter * scale * rng.uniform(0.8, 1.25)


def _cut(
    rng: Rng, kind: Kind, scene: Scene, bgr: Array, centre: Array, diameter: float, label: Label | None = None
) -> tuple[Array, ...]:
    """A turned and stretched crop, as a camera with fewer pixels might take it; then its slant, and any numeral map."""
    side = diameter * CROP_MARGIN
    least_px = SMALLEST_FINE_CROP_PX if kind.fine_print else SMALLEST_CROP_PX
    crisp = rng.flip(CRISP_SHARE)
    seen_px = max(8, round(min(side, CROP_PX, rng.spread(CROP_PX if crisp else least_px, 170))))
    drawn_px = seen_px * (2 if side > seen_px * 1.15 else 1)
    upright_from_deg = ANY_ROLL_DEG if rng.flip(SIDEWAYS_SHARE) else kind.upright_from_deg
    upright = (label is not None and label.view_deg > upright_from_deg) or (not scene.rendered and rng.flip(0.7))
    angle = rng.around(0.25) if upright else rng.angle()
    squash = rng.uniform(1, 1.55) if scene.rendered and rng.flip(0.15) else 1.0
    stretch = np.diag(rng.choice([(1, squash), (squash, 1)])) / squash**0.15
    mirror = np.diag([-1 if kind.mirrors and rng.flip(0.5) else 1, 1])
    rotation = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    linear = rotation @ stretch @ mirror * side / drawn_px
    matrix = np.column_stack([linear, centre - 0.5 - linear @ np.full(2, (drawn_px - 1) / 2)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(bgr, matrix, (drawn_px, drawn_px), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    crop = cv2.resize(crop, (seen_px, seen_px), interpolation=cv2.INTER_AREA)
    for trouble in hard_shadow, tone_mapped:
        crop = trouble(rng, crop) if rng.flip(SHADOWED_SHARE) else crop
    crop = develop_well(rng, crop) if crisp else develop(rng, crop, 1.0 if scene.rendered else 0.4)
    slant = NO_SLANT if label is None or label.slant is None or squash > 1.2 else label.slant @ rotation @ mirror
    whole = linear * drawn_px
    numerals = [mark_map(scene.labels, channels_of([kind]), CROP_PX, centre, whole)] if kind.fine_print else []
    return to_crop_size(crop), slant.astype(np.float32), *numerals
