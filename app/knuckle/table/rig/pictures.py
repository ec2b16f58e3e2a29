"""The JPEGs that the page shows and the store keeps."""

from dataclasses import replace

import cv2
import numpy as np

from knuckle.table.store import Pictures
from knuckle_models.runtime import Array
from knuckle_vision.drawing import UNSURE_BGR, annotated
from knuckle_vision.finder import shrink
from knuckle_vision.reading import Piece, Reading

WHOLE_PX = 960  # on the long side: sharp on a TV, and about 60 kB
CLOSE_UP_PX = 200
CLOSE_UP_SPAN = 1.7  # of a piece's own size, so that what it leans on or touches shows too
MOST_CLOSE_UPS = 6
QUALITY = 80


def whole_jpeg(bgr: Array, reading: Reading | None) -> bytes:
    """The picture with the reading drawn on."""
    scale = min(1.0, WHOLE_PX / max(bgr.shape[:2]))
    if reading is not None:
        reading = replace(reading, pieces=tuple(_scaled(piece, scale) for piece in reading.pieces))
    return _jpeg(annotated(shrink(bgr, scale), reading))


def pictures_of(bgr: Array, reading: Reading) -> Pictures:
    wanted = sorted(reading.pieces, key=lambda piece: piece.doubt is None)[:MOST_CLOSE_UPS]
    close_ups = [_close_up(bgr, piece) for piece in reading.pieces if piece in wanted]
    return Pictures(whole_jpeg(bgr, reading), _jpeg(np.hstack(close_ups)))


def _close_up(bgr: Array, piece: Piece) -> Array:
    left, top, right, bottom = piece.box
    span = max(2, round(max(right - left, bottom - top) * CLOSE_UP_SPAN))
    square = cv2.getRectSubPix(bgr, (span, span), ((left + right) / 2, (top + bottom) / 2))
    close_up = cv2.resize(square, (CLOSE_UP_PX, CLOSE_UP_PX), interpolation=cv2.INTER_CUBIC)
    if piece.doubt is not None:
        cv2.rectangle(close_up, (0, 0), (CLOSE_UP_PX - 1, CLOSE_UP_PX - 1), UNSURE_BGR, 10)
    return close_up


def _scaled(piece: Piece, scale: float) -> Piece:
    left, top, right, bottom = (round(side * scale) for side in piece.box)
    outline = tuple((round(x * scale), round(y * scale)) for x, y in piece.outline)
    return replace(piece, box=(left, top, right, bottom), outline=outline)


def _jpeg(bgr: Array) -> bytes:
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()
