"""Drawn pictures of a tray on a table, with known outlines."""

import cv2
import numpy as np

from knuckle_calibration.sheet.board import CELL_MM, pattern

SIZE_WH = 640, 480
BOX = np.array([(130, 90), (520, 100), (530, 400), (120, 390)], float)
BOWL = cv2.ellipse2Poly((330, 235), (195, 180), 20, 0, 355, 5).astype(float)
TABLE_BGR, RIM_BGR, FELT_BGR = (120, 160, 195), (40, 55, 90), (60, 110, 35)


def table(outline=None, dice=((300, 220), (380, 270))):
    picture = np.full((*SIZE_WH[::-1], 3), TABLE_BGR, np.uint8)
    if outline is not None:
        for share, colour in (1, RIM_BGR), (0.9, FELT_BGR):
            ring = outline.mean(0) + (outline - outline.mean(0)) * share
            cv2.fillPoly(picture, [np.rint(ring).astype(np.int32)], colour, cv2.LINE_AA)
    for x, y in dice:
        picture[y : y + 30, x : x + 30] = 235
        cv2.circle(picture, (x + 15, y + 15), 4, (20, 20, 20), cv2.FILLED)
    grain = np.random.default_rng(0).normal(0, 2, picture.shape)
    return (picture + grain).clip(0, 255).astype(np.uint8)


def nudge(right_px=0, down_px=0, turn_deg=0, zoom=1):
    """A camera's movement, as a 2x3 map of pixels."""
    return cv2.getRotationMatrix2D((320, 240), turn_deg, zoom) + np.array([(0, 0, right_px), (0, 0, down_px)])


def moved(picture, motion):
    return cv2.warpAffine(picture, motion, SIZE_WH, borderMode=cv2.BORDER_REPLICATE)


def with_sheet(picture, mm_per_px, turn_deg=0):
    """With the whole marker sheet in the picture's middle."""
    fine = 8
    paper = cv2.blur(np.where(pattern(), 30, 225).astype(np.uint8).repeat(fine, 0).repeat(fine, 1), (2, 2))
    middle, size_wh = np.divide(paper.shape[::-1], 2), picture.shape[1::-1]
    warp = cv2.getRotationMatrix2D(middle.tolist(), turn_deg, CELL_MM / fine / mm_per_px)
    warp[:, 2] += np.divide(size_wh, 2) - middle
    margin = cv2.dilate(cv2.warpAffine(np.ones_like(paper), warp, size_wh), np.ones((9, 9)))
    return np.where(margin[..., None], cv2.warpAffine(paper, warp, size_wh, borderValue=225)[..., None], picture)
