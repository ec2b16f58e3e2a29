"""Cuts the samples that a pack stores, and turns them into the examples that a learner votes with."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import cv2
import numpy as np

from knuckle_models.classifier import cut_square
from knuckle_models.learning.learner import Example, Learner
from knuckle_models.packs.manifest import Listed
from knuckle_models.packs.samples import LEAST_SAMPLE_PX, MOST_SAMPLE_PX, SAMPLE_MARGIN, Sample
from knuckle_models.runtime import Array
from knuckle_models.segmenter import RAYS
from knuckle_vision.detection import Detection
from knuckle_vision.reading import Value
from knuckle_vision.still.examiner import Examiner

if TYPE_CHECKING:
    from knuckle_models.packs.pack import Pack

QUALITY = 95
SURE_SCORE = 0.99


def cut_sample(bgr: Array, detection: Detection, value: Value | None, picture: str, confirmed: bool = True) -> Sample:
    side = detection.diameter * SAMPLE_MARGIN
    crop = cut_square(bgr, detection.centre, side, int(np.clip(round(side), LEAST_SAMPLE_PX, MOST_SAMPLE_PX)))
    points = detection.outline[:: -(-len(detection.outline) // len(RAYS))].astype(float)
    outline = [(x, y) for x, y in ((points - detection.centre) / max(side, 1) + 0.5).clip(0, 1).round(3).tolist()]
    listed = Listed(value=None if value is None else str(value), picture=picture, outline=outline, confirmed=confirmed)
    return Sample(listed, cv2.imencode(".jpg", crop, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes())


def open_sample(sample: Sample) -> tuple[Array, Detection]:
    """Its crop, and the piece in it."""
    bgr = sample.decode()
    shares = np.array(sample.listed.outline) if len(sample.listed.outline) > 2 else 0.5 + RAYS / 2 / SAMPLE_MARGIN
    return bgr, Detection(SURE_SCORE, shares * len(bgr), np.full(2, len(bgr) / 2), len(bgr) / SAMPLE_MARGIN)


def example_of(sample: Sample, examiner: Examiner, values: Mapping[str, Value]) -> Example:
    """`examiner` reads one kind, and `values` has that kind's value for each class."""
    bgr, detection = open_sample(sample)
    name = sample.listed.value
    return Example(examiner.looks(bgr, [detection])[0], None if name is None else values[name])


def learner_of(pack: "Pack", kind: str, examiner: Examiner) -> Learner:
    """Nothing but the crops is stored, so the votes are weighed anew for whatever networks describe them today."""
    classes = pack.classes(kind)
    examples = [example_of(sample, examiner, classes) for sample in pack.samples]
    return Learner(examiner.card.values).taught(examples).without_slips()
