"""The network that finds pieces of every kind, and hands, at one scale."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from knuckle_models.card import MODEL_FILE
from knuckle_models.runtime import Array, Network

STRIDE = 4  # input pixels to a cell of the output
SIDE_MULTIPLE = 32
RAY_COUNT = 16
RAYS = np.stack([f(np.arange(RAY_COUNT) * 2 * np.pi / RAY_COUNT) for f in (np.cos, np.sin)], 1).astype(np.float32)
# The output's channels. A cell at a piece's centre holds the step to that centre, in cells, and the
# logarithm of the distance from there to the outline along each ray.
CENTRE, HAND, OFFSET, LOG_RADII = 0, 1, slice(2, 4), slice(4, 4 + RAY_COUNT)
CHANNELS = 4 + RAY_COUNT
MOST_PEAKS = 200


@dataclass(frozen=True)
class Segmentation:
    scores: Array  # (n,), best first
    outlines: Array  # (n, RAY_COUNT, 2), in pixels
    hands: Array  # a mask of cells


class Segmenter:
    def __init__(self, folder: Path, threads: int | None = None, file: str = MODEL_FILE) -> None:
        self._network = Network(folder, threads, file)

    def __call__(self, bgr: Array, least_score: float) -> Segmentation:
        height, width = bgr.shape[:2]
        padded = cv2.copyMakeBorder(bgr, 0, -height % SIDE_MULTIPLE, 0, -width % SIDE_MULTIPLE, cv2.BORDER_REPLICATE)
        maps = self._network(padded[None])[0][0, :, : -(-height // STRIDE), : -(-width // STRIDE)]
        logits = np.ascontiguousarray(maps[CENTRE])
        peaks = (logits >= cv2.dilate(logits, np.ones((3, 3)))) & (logits > np.log(least_score / (1 - least_score)))
        rows, columns = np.nonzero(peaks)
        best = np.argsort(-logits[rows, columns])[:MOST_PEAKS]
        cells = maps[:, rows[best], columns[best]].T
        centres = np.stack([columns[best], rows[best]], 1) + 0.5 + cells[:, OFFSET]
        outlines = (centres[:, None] + np.exp(cells[:, LOG_RADII, None]) * RAYS) * STRIDE
        return Segmentation(1 / (1 + np.exp(-cells[:, CENTRE])), outlines.astype(np.float32), maps[HAND] > 0)
