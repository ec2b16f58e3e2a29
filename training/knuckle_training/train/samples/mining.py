"""Finds what the segmenter mistakes for a piece, so that the classifiers learn to turn just that down."""

from dataclasses import replace
from itertools import islice

from knuckle_models.segmenter import Segmenter
from knuckle_training.scenes import Scene
from knuckle_vision.detection import Detection
from knuckle_vision.media.resizing import shrink
from knuckle_vision.slender import straightened

SCALES = 0.9, 0.5, 0.3
LEAST_SCORE = 0.1
MOST_A_SCALE = 6


def with_false_finds(segmenter: Segmenter, scene: Scene) -> Scene:
    bgr = scene.bgr
    false_finds: list[Detection] = []
    for scale in SCALES if scene.complete else ():
        seen = segmenter(shrink(bgr, scale), LEAST_SCORE)
        found = map(Detection.of, seen.scores, map(straightened, seen.outlines / scale))
        false = (
            one for one in found if not any(own.could_be(one.centre, one.diameter, one.axis) for own in scene.labels)
        )
        false_finds += islice(false, MOST_A_SCALE)
    return replace(scene, false_finds=tuple(false_finds))
