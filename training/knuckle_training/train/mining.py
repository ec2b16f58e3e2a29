"""Finds what the segmenter mistakes for a piece, so that the classifiers learn to turn just that down."""

from dataclasses import replace

from knuckle_models.segmenter import Segmenter
from knuckle_training.scenes import Scene
from knuckle_vision.finder import Sighting, shrink

SCALES = 0.9, 0.3
LEAST_SCORE = 0.1
MOST_A_SCALE = 6


def with_false_finds(segmenter: Segmenter, scene: Scene) -> Scene:
    bgr, decoys = scene.bgr, list(scene.decoys)
    for scale in SCALES if scene.complete else ():
        seen = segmenter(shrink(bgr, scale), LEAST_SCORE)
        found = map(Sighting.of, seen.scores, seen.outlines / scale)
        false = [one for one in found if not any(label.could_be(one.centre, one.diameter) for label in scene.labels)]
        decoys += [(float(one.centre[0]), float(one.centre[1]), one.diameter) for one in false[:MOST_A_SCALE]]
    return replace(scene, decoys=tuple(decoys))
