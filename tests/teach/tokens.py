"""Drawn pictures of a made-up kind of piece: square tokens with a symbol on top."""

import cv2
import numpy as np

from knuckle_models.classifier import cut_crop

SYMBOLS = {
    "bolt": [[(5, -11), (-6, 1), (6, -1), (-5, 11)]],
    "cross": [[(-11, 0), (11, 0)], [(0, -11), (0, 11)]],
    "tent": [[(0, -11), (10, 7), (-10, 7), (0, -11)]],
}
SIDE_PX, SIZE_WH = 36, (256, 160)


def draw_tokens(seed, symbols):
    """A picture with a token for each of up to three symbols, and their boxes."""
    random = np.random.default_rng(seed)
    bgr, boxes = np.full((*SIZE_WH[::-1], 3), (60, 110, 50), np.uint8), []
    for place, symbol in enumerate(symbols):
        centre = np.array([48 + 80 * place + random.uniform(-8, 8), random.uniform(40, 120)])
        turn = cv2.getRotationMatrix2D((0, 0), random.uniform(0, 360), 1)[:, :2]
        square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * SIDE_PX / 2 @ turn + centre
        cv2.fillPoly(bgr, [np.int32(square + 4)], (35, 70, 30), cv2.LINE_AA)
        cv2.fillPoly(bgr, [np.int32(square)], (225, 235, 240), cv2.LINE_AA)
        strokes = [np.int32(np.array(stroke) @ turn + centre) for stroke in SYMBOLS[symbol]]
        cv2.polylines(bgr, strokes, False, (30, 30, 120), 3, cv2.LINE_AA)
        boxes.append((*square.min(0).tolist(), *square.max(0).tolist()))
    return np.uint8((bgr + random.normal(0, 3, bgr.shape)).clip(0, 255)), boxes


def token_crop(seed, symbol):
    bgr, [box] = draw_tokens(seed, [symbol])
    return cut_crop(bgr, np.reshape(box, (2, 2)).mean(0), SIDE_PX * 1.41)
