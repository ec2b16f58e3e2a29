"""Cuts examples from labelled pictures, just as the reader will cut its crops."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from knuckle_training.datasets import Label, Picture
from knuckle_training.evaluation.outcomes import detection_of, is_complete, read_picture
from knuckle_training.evaluation.viewing import View
from knuckle_training.randomness import Rng
from knuckle_training.scenes import Label as SceneLabel
from knuckle_training.teach.examples import Example
from knuckle_vision.detection import Detection
from knuckle_vision.still.detector import Detector
from knuckle_vision.still.reader import Reader

MOST_FALSE_FINDS = 3  # a picture
# What else a segmenter may offer, as a step from a piece's centre and a size, both in its diameters.
NEAR_MISSES = (0.25, 0.33), (0.6, 0.9), (0.4, 2.3), (1.5, 1.0)


def cut_examples(view: View, kind: str, detector: Detector, as_drawn: bool, lengthwise: bool) -> Iterator[Example]:
    """Each labelled piece of the kind; and as decoys, pieces of other kinds, false finds and a near miss.

    People draw boxes loose or tight, so the segmenter's outline is taken where it has one, unless `as_drawn`.
    """
    picture = view.picture
    found = [] if picture.crop else [*filter(view.covers, detector.find(view.bgr, thorough=True)[0])]
    pieces = [detection_of(label) for label in picture.labels]
    for label, drawn in zip(picture.labels, pieces, strict=True):
        detection = drawn if as_drawn else next((one for one in found if _shows(one, drawn)), drawn)
        yield Example.cut(view.bgr, detection, label.value if label.kind == kind else None, picture.id, lengthwise)
    if is_complete(picture) and not picture.unboxed:
        rng = Rng(0, picture.id)
        false = [one for one in found if not any(_shows(one, piece) for piece in pieces)][:MOST_FALSE_FINDS]
        near = [_near_miss(rng, rng.choice(pieces))] if pieces else []
        false += [one for one in near if not any(_shows(one, piece) for piece in pieces)]
        yield from (Example.cut(view.bgr, one, None, picture.id, lengthwise) for one in false)


def with_boxes(view: View, reader: Reader) -> Picture:
    """The picture, with its unboxed faces put on the pieces that the reader finds, if only one way fits."""
    if not view.picture.unboxed:
        return view.picture
    pairs = [pair for pair in read_picture(reader, view.picture, view.bgr, view.area).pairs if pair.label is None]
    placed = [(pair.wanted, pair.piece) for pair in pairs if pair.wanted and pair.piece]
    if len(placed) < len(pairs) or len({pair.wanted for pair in pairs if not pair.right}) > 1:
        return view.picture
    labels = (Label(face.kind, face.value, piece.box, outline=piece.outline) for face, piece in placed)
    others = tuple(face for face in view.picture.unboxed if face.kind not in reader.kinds)
    return replace(view.picture, labels=(*view.picture.labels, *labels), unboxed=others)


def fewest(examples: Sequence[Example], values: Sequence[str], least: int) -> list[str]:
    """The values that have fewer than `least` examples."""
    return [value for value in values if sum(example.value == value for example in examples) < least]


def _shows(detection: Detection, piece: Detection) -> bool:
    return SceneLabel("", None, piece.outline.astype(np.float32)).could_be(detection.centre, detection.diameter)


def _near_miss(rng: Rng, piece: Detection) -> Detection:
    (step, size), angle = rng.choice(NEAR_MISSES), rng.angle()
    centre = piece.centre + np.array([math.cos(angle), math.sin(angle)]) * step * piece.diameter
    return Detection.of(0, centre + (piece.outline - piece.centre) * size)
