"""Cuts a labelled piece out of its picture."""

import numpy as np

from knuckle_models.classifier import cut_crop
from knuckle_models.runtime import Array
from knuckle_training.datasets.picture import Label
from knuckle_vision.detection import Detection

DIAMETER_OVER_BOX = 1.1  # a square piece's circle is 1 to 1.4 times its box, by how it is turned; a round one's is 1


def cut_label(bgr: Array, label: Label) -> Array:
    """The crop that a classifier would be given of this piece."""
    if label.outline:
        detection = Detection.of(1, np.array(label.outline))
        return cut_crop(bgr, detection.centre, detection.diameter)
    corners = np.reshape(label.box, (2, 2))
    return cut_crop(bgr, corners.mean(0), float(np.ptp(corners, axis=0).max()) * DIAMETER_OVER_BOX)
