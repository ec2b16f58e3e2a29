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
WARM_UP_S = 5.0  # macOS gives a read only a second, and a camera can take longer over its first frame
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")  # USB 2 carries only 5 uncompressed frames a second at this size
_SILENT = 0
_USB_CAMERAS = Path("/dev/v4l/by-id")
_PERMISSIONS = {
    "darwin": "let your terminal use the camera, in System Settings > Privacy & Security > Camera",
    "win32": "let desktop apps use the camera, in Settings > Privacy & security > Camera",
}


class NoWebcam(CameraError):
    """No webcam with this number can be opened."""


def first_webcam() -> int:
    """On Linux a webcam's number can change when it is plugged in again, and 0 may be a Pi's own video hardware."""
    links = sorted(_USB_CAMERAS.glob("*-video-index0"))
    return int(links[0].resolve().name.removeprefix("video")) if links else 0


def remedy() -> str:
    """OpenCV does not say why a webcam will not open, so this names each likely cause on this system."""
    if sys.platform in _PERMISSIONS:
        return f"{_PERMISSIONS[sys.platform]}, and check that it is plugged in and not in use"
    return "check its cable and that no other program uses it"


def ask_permission(number: int) -> None:
    """macOS asks its user only when a camera is opened on the main thread, which a feed never runs on."""
    if sys.platform == "darwin" and threading.current_thread() is threading.main_thread():
        _capture(number).release()


def webcam_feed(number: int, closing: threading.Event) -> Generator[Frame, None, None]:
    capture = _open(number)
    try:
        bad_frames, warm_s = 0, time.monotonic() + WARM_UP_S
        while bad_frames < MOST_BAD_FRAMES:
            got, pixels = capture.read()
            if not got:
                if time.monotonic() < warm_s and not closing.wait(0.1):
                    continue
                raise CameraError(f"Webcam {number} has stopped sending pictures; check its cable")
            warm_s = 0.0
            frame = Frame(time.monotonic(), pixels) if pixels.ndim == 3 else _from_jpeg(pixels, capture)
            bad_frames = bad_frames + 1 if frame is None else 0
            if frame is not None:
                yield frame
        raise CameraError(f"Webcam {number} sends damaged pictures; try another USB port or a shorter cable")
    finally:
        capture.release()


def _capture(number: int) -> cv2.VideoCapture:
    logging: Any = getattr(cv2.utils, "logging", cv2)  # older versions have its functions at the top
    level = logging.setLogLevel(_SILENT)  # or every retry prints warnings
    try:
        return cv2.VideoCapture(number, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)
    finally:
        logging.setLogLevel(level)


def _open(number: int) -> cv2.VideoCapture:
    capture = _capture(number)
    if not capture.isOpened():
        raise NoWebcam(f"Webcam {number} cannot be opened; {remedy()}")
    capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_WH[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_WH[1])
    if sys.platform == "linux" and capture.get(cv2.CAP_PROP_FOURCC) == _MJPG:
        capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)  # hand over the JPEG, which is decoded in full only when wanted
    return capture


def _from_jpeg(data: Array, capture: cv2.VideoCapture) -> Frame | None:
    large = capture.get(cv2.CAP_PROP_FRAME_WIDTH) >= 4 * THUMB_PX
    grey = cv2.imdecode(data, cv2.IMREAD_REDUCED_GRAYSCALE_4 if large else cv2.IMREAD_GRAYSCALE) if data.size else None
    return None if grey is None else Frame(time.monotonic(), partial(_decoded, data, grey), grey)


def _decoded(data: Array, grey: Array) -> Array:
    bgr = cv2.imdecode(data, cv2.IMREAD_COLOR)
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR) if bgr is None else bgr
