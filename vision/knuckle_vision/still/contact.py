"""Whether pigs touch."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from knuckle_models.contact import ContactModel, cut_pair
from knuckle_models.runtime import Array
from knuckle_vision.detection import Detection
from knuckle_vision.reading import Contact

FAR_DIAMETERS = 1.3  # between centres: the pigs are then at least 8 mm apart, and no network is needed
MATE_SIZE, MATE_DIAMETERS = 0.55, (0.3, 1.1)  # the least size of a mate, and how far away, in the pig's diameters


def may_have_a_mate(pig: Detection, detections: Sequence[Detection]) -> bool:
    """Whether something was seen against a lone pig. Two that touch can pass for one, and the Oinker go unseen."""
    nearest, furthest = MATE_DIAMETERS
    return any(
        other.diameter > MATE_SIZE * pig.diameter
        and nearest < math.dist(other.centre, pig.centre) / pig.diameter < furthest
        for other in detections
    )


def judge_contact(model: ContactModel, bgr: Array, pigs: Sequence[Detection]) -> tuple[Contact, bool]:
    """The closest contact among the pigs, and whether it is sure. A piggyback never is, as it puts a player out."""
    crops = [
        cut_pair(bgr, first.outline, second.outline)
        for first, second in combinations(pigs, 2)
        if math.dist(first.centre, second.centre) < FAR_DIAMETERS * (first.diameter + second.diameter) / 2
    ]
    if not crops:
        return Contact.APART, True
    chances = model(np.array(crops))
    if chances.touching.max() <= 0.5:
        return Contact.APART, bool(chances.surely_apart(model.card.apart_from).all())
    if (chances.piggyback > 0.5).any():
        return Contact.PIGGYBACK, False
    level = chances.piggyback.max() < 1 - model.card.apart_from
    return Contact.TOUCHING, bool(level and chances.surely_touching(model.card.sure_from).any())
