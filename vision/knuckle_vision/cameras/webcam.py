"""A USB or built-in webcam, through OpenCV."""

import sys
import threading
import time
from collections.abc import Generator
from functools import partial
from pathlib import Path
from typing import Any

import cv2

from knuckle_models.runtime import Array
from knuckle_vision.cameras.errors import CameraError
from knuckle_vision.media.frames import THUMB_PX, Frame

WANTED_WH = 1920, 1080  # a webcam gives the nearest size that it has
MOST_BAD_FRAMES = 30  # in a row; a few damaged ones are usual just after a start
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")  # USB 2 carries only 5 uncompressed frames a second at this size
_SILENT = 0
_USB_CAMERAS = Path("/dev/v4l/by-id")


class NoWebcam(CameraError):
    """No webcam with this number can be opened."""


def first_webcam() -> int:
    """On Linux a webcam's number can change when it is plugged in again, and 0 may be a Pi's own video hardware."""
    links = sorted(_USB_CAMERAS.glob("*-video-index0"))
    return int(links[0].resolve().name.removeprefix("video")) if links else 0


def webcam_feed(number: int, _closing: threading.Event) -> Generator[Frame, None, None]:
    capture = _open(number)
    try:
        bad_frames = 0
        while bad_frames < MOST_BAD_FRAMES:
            got, pixels = capture.read()
            if not got:
                raise CameraError(f"Webcam {number} has stopped sending pictures; check its cable")
            frame = Frame(time.monotonic(), pixels) if pixels.ndim == 3 else _from_jpeg(pixels, capture)
            bad_frames = bad_frames + 1 if frame is None else 0
            if frame is not None:
                yield frame
        raise CameraError(f"Webcam {number} sends damaged pictures; try another USB port or a shorter cable")
    finally:
        capture.release()


def _open(number: int) -> cv2.VideoCapture:
    on_linux = sys.platform == "linux"
    logging: Any = getattr(cv2.utils, "logging", cv2)  # older versions have its functions at the top
    level = logging.setLogLevel(_SILENT)  # or every retry prints warnings
    try:
        capture = cv2.VideoCapture(number, cv2.CAP_V4L2 if on_linux else cv2.CAP_ANY)
    finally:
        logging.setLogLevel(level)
    if not capture.isOpened():
        raise NoWebcam(f"Webcam {number} cannot be opened; plug it in, and close any other program that uses it")
    capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_WH[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_WH[1])
    if on_linux and capture.get(cv2.CAP_PROP_FOURCC) == _MJPG:
        capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)  # hand over the JPEG, which is decoded in full only when wanted
    return capture


def _from_jpeg(data: Array, capture: cv2.VideoCapture) -> Frame | None:
    large = capture.get(cv2.CAP_PROP_FRAME_WIDTH) >= 4 * THUMB_PX
    grey = cv2.imdecode(data, cv2.IMREAD_REDUCED_GRAYSCALE_4 if large else cv2.IMREAD_GRAYSCALE) if data.size else None
    return None if grey is None else Frame(time.monotonic(), partial(_decoded, data, grey), grey)


def _decoded(data: Array, grey: Array) -> Array:
    bgr = cv2.imdecode(data, cv2.IMREAD_COLOR)
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR) if bgr is None else bgr
