"""Asks the classifiers what each detection is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knuckle_models.card import Card
from knuckle_models.classifier import CROP_MARGIN, STATES, Classifier, cut_crop, cut_lengthwise, softmax
from knuckle_models.runtime import Array
from knuckle_vision.detection import Detection
from knuckle_vision.slender import main_direction

CLEAR_VALUE, CLEAR_STATE, HOPELESS_PRESENCE = 0.99, 0.5, -4.0  # anything between is worth further crops
# Those further crops, as a shift in diameters and a zoom. Their average evens out a badly centred outline.
OTHER_VIEWS = ((0.04, 0.04), 0.92), ((-0.04, 0.04), 1.1), ((0.0, -0.05), 1.0)
# A stick's outline often stops short, as where another crosses it. These are tried too, as a growth and a step along.
OTHER_LENGTHS = (0.35, -0.17), (0.35, 0.0), (0.35, 0.17)
REFIT_PRESENCES = -7.0, 1.5
LEGIBILITY = 2.0  # how much it counts against a detection that no face can be read on it


@dataclass(frozen=True, eq=False)
class Candidate:
    detection: Detection
    card: Card
    values: Array  # the chance of each of the card's values
    states: Array  # the chance of each of STATES
    slant: Array  # the way that its top faces

    @cached_property
    def presence(self) -> float:
        """The log odds that this is a piece, by both networks."""
        legible = LEGIBILITY * math.log(self.values.max())
        return _log_odds(self.detection.score) + _log_odds(1 - self.chance_of("none")) + legible

    def chance_of(self, state: str) -> float:
        return float(self.states[STATES.index(state)])


def _log_odds(chance: float) -> float:
    return math.log(max(chance, 1e-4) / max(1 - chance, 1e-4))


def crop_of(bgr: Array, detection: Detection, lengthwise: bool, zoom: float = 1.0) -> Array:
    centre, diameter = detection.centre, detection.diameter * zoom
    if lengthwise:
        return cut_lengthwise(bgr, centre, diameter * CROP_MARGIN, main_direction(detection.outline))
    return cut_crop(bgr, centre, diameter)


class Examiner:
    def __init__(self, classifiers: Sequence[Classifier]) -> None:
        self._classifiers = classifiers

    def examine(
        self, bgr: Array, detections: Sequence[Detection], earlier: Sequence[Sequence[Array]] = ()
    ) -> list[Candidate]:
        """A candidate for each detection, as the kind that suits it best. `earlier` has crops from past frames."""
        if not detections:
            return []
        ways = {classifier.card.lengthwise for classifier in self._classifiers}
        crops = {lengthwise: np.array([crop_of(bgr, one, lengthwise) for one in detections]) for lengthwise in ways}
        opinions = []
        for classifier in self._classifiers:
            verdicts, cards = classifier(crops[classifier.card.lengthwise]), [classifier.card] * len(detections)
            opinions.append([*map(Candidate, detections, cards, verdicts.values, verdicts.states, verdicts.slants)])
        best = [max(candidates, key=lambda candidate: candidate.presence) for candidates in zip(*opinions, strict=True)]
        best = [self._refit(bgr, candidate) if candidate.card.lengthwise else candidate for candidate in best]
        return [self._vote(bgr, candidate, earlier[index] if earlier else ()) for index, candidate in enumerate(best)]

    def _classifier_of(self, candidate: Candidate) -> Classifier:
        return next(classifier for classifier in self._classifiers if classifier.card is candidate.card)

    def _refit(self, bgr: Array, first: Candidate) -> Candidate:
        if not REFIT_PRESENCES[0] < first.presence < REFIT_PRESENCES[1] or first.detection.axis is None:
            return first
        longer = [first.detection.lengthened(growth, step) for growth, step in OTHER_LENGTHS]
        verdicts = self._classifier_of(first)(np.array([crop_of(bgr, one, True) for one in longer]))
        others = map(Candidate, longer, [first.card] * len(longer), verdicts.values, verdicts.states, verdicts.slants)
        best = max(others, key=lambda candidate: candidate.presence)
        return best if best.presence > max(first.presence, 0) else first

    def _vote(self, bgr: Array, first: Candidate, earlier: Sequence[Array]) -> Candidate:
        clear = first.values.max() > CLEAR_VALUE and first.chance_of("ok") > CLEAR_STATE
        if clear or first.presence < HOPELESS_PRESENCE:
            return first
        bulk = first.detection.bulk  # a longer step would centre the crop on the stick beside this one
        moved = ((first.detection.shifted(np.multiply(shift, bulk)), zoom) for shift, zoom in OTHER_VIEWS)
        views = [crop_of(bgr, detection, first.card.lengthwise, zoom) for detection, zoom in moved]
        if first.card.turned_views:
            views = [np.rot90(view, turns) for turns, view in enumerate(views, 1)]
        more = self._classifier_of(first)(np.array(views if first.card.lengthwise else [*views, *earlier]))
        values, states = np.vstack([first.values, more.values]), np.vstack([first.states, more.states])
        # In a plain mean, one badly cut crop would outweigh three clear ones and raise a needless question.
        pooled = softmax(np.log(values + 1e-9).mean(0, keepdims=True))[0]
        slant = first.slant if first.card.turned_views else more.slants.mean(0)  # a turned view's slant is turned too
        return Candidate(first.detection, first.card, pooled, states.mean(0), slant)
