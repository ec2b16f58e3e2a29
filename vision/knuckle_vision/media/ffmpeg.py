"""What video files and streams share: PyAV's limits and versions, and its frames as ours."""

from typing import Any, cast

import av
import cv2
import numpy as np

from knuckle_models.runtime import Array
from knuckle_vision.media.frames import Frame

MOST_FRAME_PIXELS = 36_000_000  # above 8K
DECODER_LIMITS = {"max_pixels": str(MOST_FRAME_PIXELS)}  # FFmpeg decodes frames even to open a file
# PyAV 18 and older need this for tags that are not UTF-8. PyAV 19 no longer takes it.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
_LUMA_FORMATS = {"yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p", "nv12", "gray"}
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}
# Colour matrices, by their numbers in ITU-T H.273. FFmpeg converts only some, and these others are close to one.
_CONVERTED_MATRICES = {0, 1, 2, 4, 5, 6, 7, 9}
_CLOSE_MATRICES = {3: 2, 10: 9, 12: 2, 13: 2}


class UnknownColours(Exception):
    """A frame's colours cannot be converted. The message follows the name of its video."""


def open_input(name: str, options: dict[str, str], timeout_s: float | None = None) -> av.container.InputContainer:
    opened = av.open(name, "r", options=options | DECODER_LIMITS, timeout=timeout_s, **_ANY_TAGS)
    return cast(av.container.InputContainer, opened)


def upright_frame(frame: av.VideoFrame, time_s: float) -> Frame:
    """Turned as its rotation tag says, with its luma plane for the gate."""
    frame.colorspace = _CLOSE_MATRICES.get(frame.colorspace, frame.colorspace)
    if frame.colorspace not in _CONVERTED_MATRICES:
        raise UnknownColours(f"has a colour matrix (number {frame.colorspace}) that knuckle cannot convert; use BT.709")
    turn = _TURNS.get(round(frame.rotation / 90) % 4)

    def upright(pixels: Array) -> Array:
        return pixels if turn is None else cv2.rotate(pixels, turn)

    if frame.format.name in _LUMA_FORMATS:
        plane = frame.planes[0]
        grey = np.frombuffer(memoryview(plane), np.uint8).reshape(-1, plane.line_size)[: frame.height, : frame.width]
    else:
        grey = np.asarray(frame.to_ndarray(format="gray"), np.uint8)
    return Frame(time_s, lambda: np.ascontiguousarray(upright(frame.to_ndarray(format="bgr24"))), upright(grey))
