"""Fits a classifier's confidence, and measures it, on scenes that its weights never saw."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from knuckle_models.card import Card
from knuckle_models.classifier import Classifier
from knuckle_training.kinds import kinds
from knuckle_training.randomness import Rng
from knuckle_training.scenes import Scene
from knuckle_training.sensor import develop
from knuckle_training.train.answers import Answers
from knuckle_vision.detection import Detection
from knuckle_vision.still.examiner import crop_of

THRESHOLDS = 0.85, 0.9, 0.95


def fit_confidence(folder: Path, rendered: Sequence[Scene], real: Mapping[str, Sequence[Scene]]) -> Card:
    """The folder's card, with its temperature, its threshold and the figures that they give."""
    classifier = Classifier(folder, threads=1)
    on_renders = _answers(classifier, rendered)
    on_photos = {source: _answers(classifier, scenes) for source, scenes in real.items()}
    every = [on_renders, *on_photos.values()]
    temperature = min(np.arange(0.7, 3, 0.05), key=lambda t: sum(answers.surprise(t) for answers in every))
    sure_from = min(THRESHOLDS, key=lambda at: sum(answers.cost(temperature, at) for answers in every))
    return replace(
        classifier.card,
        temperature=round(float(temperature), 2),
        sure_from=sure_from,
        rendered_figures={"held-out seeds": on_renders.figures(temperature, sure_from)},
        real_figures={source: answers.figures(temperature, sure_from) for source, answers in on_photos.items()},
    )


def _answers(classifier: Classifier, scenes: Sequence[Scene]) -> Answers:
    crops, truth = [], []
    as_found = math.exp(kinds()[classifier.card.name].found_size[0])
    for index, scene in enumerate(scenes):
        bgr = develop(Rng(index, "confidence"), scene.bgr) if scene.rendered else scene.bgr
        for label in scene.labels:
            if label.state == "ok" and label.value is not None and label.kind == classifier.card.name:
                crops.append(
                    crop_of(bgr, Detection.of(1, label.outline).shifted(np.zeros(2), as_found), classifier.card)
                )
                truth.append(classifier.card.values.index(label.value))
    return Answers.of(classifier, np.array(crops), np.array(truth))
