"""What the contact network learns from: crops of two pigs, sorted by their true gap."""

import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from torch import Tensor
from torch.nn.functional import cross_entropy

from knuckle_models.card import Card
from knuckle_models.contact import ContactModel, cut_pair
from knuckle_models.segmenter import RAYS
from knuckle_training.randomness import Rng
from knuckle_training.scenes import Array, Label, Scene
from knuckle_training.sensor import develop
from knuckle_training.train.tiles import ray_lengths

BATCH = 96
GAP_BOUNDS_MM = 0.0, 1.0, 3.0, 6.0
SEEN_DIAMETERS_PX = 38, 150
STEEPEST_FITTED_DEG = 35
# The most silent mistakes that the thresholds allow on rendered pairs. A false Oinker wipes a score.
MISSED_CONTACTS, FALSE_CONTACTS = 0.006, 0.012


def gap_samples(rng: Rng, pairs: Sequence[Scene]) -> Iterator[list[Array]]:
    pairs = [scene for scene in pairs if len(scene.labels) == 2]
    while True:
        scene = rng.choice(pairs)
        assert scene.gap_mm is not None
        gap = 0 if scene.piggyback else 1 + bisect.bisect_left(GAP_BOUNDS_MM, scene.gap_mm)
        yield [_disguised(rng, _crop(rng, scene)), np.array(gap)]


def gap_loss(logits: Tensor, gap: Tensor) -> Tensor:
    return cross_entropy(logits.float(), gap)


def _crop(rng: Rng, scene: Scene) -> Array:
    """The whole scene passes through the camera, which would overexpose the gap if it saw nothing else."""
    scale = min(1.0, rng.spread(*SEEN_DIAMETERS_PX) / scene.labels[0].circle[1])
    bgr = develop(rng, cv2.resize(scene.bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    first, second = (_as_found(rng, label) * scale for label in rng.sample(scene.labels, 2))
    return cut_pair(bgr, first, second)


def _disguised(rng: Rng, view: Array) -> Array:
    """Every view of a pair is turned the same way, so without this the network learns the pairs by heart."""
    stretch, shear = rng.spread(0.87, 1.15), rng.gauss(0, 0.07)
    linear, middle = np.array([[1, shear], [rng.gauss(0, 0.15), stretch]]), np.divide(view.shape[1::-1], 2)
    matrix = np.column_stack([linear, middle - linear @ middle + (0, rng.gauss(0, 5))])
    view = cv2.warpAffine(view, matrix, view.shape[1::-1], flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return view[..., rng.sample(range(3), 3)] if rng.flip(0.4) else view


def _as_found(rng: Rng, label: Label) -> Array:
    """The outline, as rough as the segmenter might draw it."""
    centre, diameter = label.circle
    radii = ray_lengths(label.outline - centre) * np.exp(rng.numpy.normal(rng.gauss(-0.02, 0.04), 0.05, len(RAYS)))
    return np.asarray(centre + rng.numpy.normal(0, 0.02 * diameter, 2) + radii[:, None] * RAYS)


def fit_contact(folder: Path, pairs: Sequence[Scene]) -> Card:
    """The folder's card, with the boldest thresholds that keep silent mistakes within bounds on unseen pairs."""
    model, rng = ContactModel(folder, threads=1), Rng(0, "contact")
    pairs = [s for s in pairs if len(s.labels) == 2 and s.labels[0].view_deg < STEEPEST_FITTED_DEG]
    chances = model(np.array([_crop(rng, scene) for scene in pairs]))
    gaps_mm = np.array([scene.gap_mm for scene in pairs])
    touching, near = gaps_mm == 0, (gaps_mm >= 1) & (gaps_mm < 3)

    def share(answers: Array, among: Array) -> float:
        return round(float(answers[among].sum() / max(among.sum(), 1)), 4)

    levels = [round(level, 3) for level in np.arange(0.8, 1, 0.005).tolist()]
    apart_from = next((at for at in levels if share(chances.surely_apart(at), touching) <= MISSED_CONTACTS), levels[-1])
    sure_from = next((at for at in levels if share(chances.surely_touching(at), near) <= FALSE_CONTACTS), levels[-1])
    figures = {
        "crops": len(pairs),
        "touching_called_touching": share(chances.surely_touching(sure_from), touching),
        "over_3_mm_called_apart": share(chances.surely_apart(apart_from), gaps_mm >= 3),
    }
    return replace(model.card, sure_from=sure_from, apart_from=apart_from, rendered_figures={"held-out seeds": figures})
