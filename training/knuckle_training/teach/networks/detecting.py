"""What the segmenter needs to learn a new kind: scenes cut from labelled pictures, and a network that keeps hands."""

import copy
from collections.abc import Iterator
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor

from knuckle_models.segmenter import CHANNELS, HAND
from knuckle_training.evaluation.outcomes import detection_of, is_complete
from knuckle_training.evaluation.viewing import View
from knuckle_training.randomness import Rng
from knuckle_training.scenes import Label, Scene, encode_picture
from knuckle_training.train.networks import Net, SegmenterNet
from knuckle_vision.media.resizing import shrink
from knuckle_vision.still.detector import Detector

WINDOW_DIAMETERS = 3.5, 10  # a window's side: in a tile, a piece then has the sizes that the detector shows it at
WINDOWS = 2  # a picture
SCENE_PX = 320
ANY_KIND = "d6"  # tiles look up a label's kind only to learn whether it may be mirrored, as any may be here


def cut_scenes(view: View, detector: Detector) -> Iterator[Scene]:
    """The whole picture, and windows round its pieces. Where labels may be missing, what is found there is let be."""
    pieces = [detection_of(label) for label in view.picture.labels]
    outlines = [(piece.outline, 1.0) for piece in pieces]
    if not is_complete(view.picture) or view.area is not None:
        outlines += [(one.outline, 0.0) for one in detector.find(view.bgr)[0] if not any(map(one.same_as, pieces))]
    size, rng = np.array(view.bgr.shape[1::-1]), Rng(0, view.picture.id)
    windows = [(np.zeros(2, int), size)]
    for piece in rng.choices(pieces, k=WINDOWS) if pieces else ():
        side = min(size.min(), max(SCENE_PX // 10, round(piece.diameter * rng.spread(*WINDOW_DIAMETERS))))
        corner = (piece.centre - side * rng.numpy.uniform(0.3, 0.7, 2)).clip(0, size - side).astype(int)
        windows.append((corner, np.full(2, side)))
    for (left, top), (width, height) in windows:
        scale = SCENE_PX / min(width, height)
        labels = (
            Label(ANY_KIND, None, ((outline - (left, top)) * scale).astype(np.float32), visible=visible)
            for outline, visible in outlines
        )
        yield Scene(encode_picture(shrink(view.bgr[top : top + height, left : left + width], scale)), tuple(labels))


class Forked(Net):
    """A segmenter with a second decoder, which learns the new pieces. The first still draws the hands.

    Pictures of pieces at rest show no hand, so anything that they train forgets what one looks like.
    """

    outputs = SegmenterNet.outputs
    free_axes: ClassVar = SegmenterNet.free_axes

    def __init__(self, shipped: SegmenterNet) -> None:
        super().__init__()
        self.hands, self.pieces = shipped.eval(), copy.deepcopy(shipped).eval()
        self.hands.requires_grad_(False)
        self.pieces.stem, self.pieces.down = shipped.stem, shipped.down

    def forward(self, bgr: Tensor) -> Tensor:
        is_hand = torch.tensor([float(channel == HAND) for channel in range(CHANNELS)])[:, None, None]
        skips = self.hands.encode(bgr)
        return self.hands.decode(skips) * is_hand + self.pieces.decode(skips) * (1 - is_hand)
