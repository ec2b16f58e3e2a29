"""A Raspberry Pi camera module, through picamera2."""

import logging
import os
import threading
import time
from collections.abc import Generator, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from knuckle_vision.cameras.buffers import MOST_LENT, Lender
from knuckle_vision.cameras.errors import CameraError
from knuckle_vision.cameras.metering import Metering
from knuckle_vision.media.frames import Frame

FPS = 30
LEAST_WIDTH_PX = 1280  # below this, a die in a tray is too small to read
GREY_WIDTH_PX = 640  # twice a thumb, and a multiple of every Pi's alignment
FULL_FIELD_SHARE = 0.95  # of the largest field's area
TIMEOUT_S = 3.0


def find_pi_camera() -> int | None:
    """The first camera module's place in picamera2's list. Raises CameraError if picamera2 cannot be loaded."""
    cameras = _picamera2().global_camera_info()
    return next((place for place, camera in enumerate(cameras) if "/usb" not in camera["Id"]), None)


def pi_feed(mains_hz: int, _closing: threading.Event, timeout_s: float = TIMEOUT_S) -> Generator[Frame, None, None]:
    with ExitStack() as undo:
        camera, lender = _open(), Lender()
        undo.callback(camera.close)
        width, height = _configure(camera)
        metering = Metering(camera.camera_controls, mains_hz)
        camera.set_controls(metering.automatic())
        camera.start()
        undo.callback(camera.stop)
        undo.callback(camera.cancel_all_and_flush)  # runs first: `stop` would queue behind a capture that timed out
        undo.callback(lender.recall)
        while True:
            try:
                request = camera.capture_request(wait=timeout_s)
            except TimeoutError as error:  # a loose cable raises nothing else
                raise CameraError("The Pi camera has stopped; check its ribbon cable and the power supply") from error
            bgr, metadata = lender.lend(request), request.get_metadata()
            grey = request.make_array("lores")[:height, :width]  # the luma plane, without its padding
            time_s = metadata.get("SensorTimestamp", time.monotonic_ns()) / 1e9
            if controls := metering.update(time_s, metadata, float(grey[::8, ::8].mean())):
                camera.set_controls(controls)
            yield Frame(time_s, bgr, grey)


def full_field_mode(modes: Sequence[Mapping[str, Any]]) -> Mapping[str, Any]:
    """The smallest mode that is sharp enough and sees all that the lens does. Left to choose, picamera2 crops."""
    fields = [mode["crop_limits"][2] * mode["crop_limits"][3] for mode in modes]
    full = [mode for mode, field in zip(modes, fields, strict=True) if field >= FULL_FIELD_SHARE * max(fields)]
    enough_px = min(LEAST_WIDTH_PX, max(mode["size"][0] for mode in full))
    sharp = (mode for mode in full if mode["size"][0] >= enough_px)
    return min(sharp, key=lambda mode: (mode["size"][0], abs(mode["bit_depth"] - 10)))


def _picamera2() -> Any:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "ERROR")
    logging.getLogger("picamera2").setLevel(logging.CRITICAL)  # it logs what it raises, and so at every retry
    try:
        from picamera2 import Picamera2
    except ImportError as error:
        raise CameraError("picamera2 is not installed; on a Raspberry Pi, run scripts/install-pi") from error
    except ValueError as error:  # about a dtype's size
        raise CameraError("picamera2 was built for another numpy; run scripts/install-pi again") from error
    return Picamera2


def _open() -> Any:
    number = find_pi_camera()
    if number is None:
        raise CameraError("No Pi camera was found; switch the Pi off, and push the ribbon cable home at both ends")
    camera = object.__new__(_picamera2())  # in two steps, so that one which fails to start can be cleared away
    try:
        camera.__init__(number)
    except (RuntimeError, IndexError) as error:
        if not camera.notifymeread.closed:  # picamera2 opens this pipe first, and closes it only after a good start
            camera.notifymeread.close()
            os.close(camera.notifyme_w)
        cause = error.__cause__ or error.__context__ or error  # it is the context up to picamera2 0.3.34
        if "busy" in str(cause).lower():
            raise CameraError(
                "The Pi camera is in use by another program; if that is the table, run: sudo systemctl stop knuckle"
            ) from error
        raise CameraError(f"The Pi camera does not start ({cause}); check its cable") from error
    return camera


def _configure(camera: Any) -> tuple[int, int]:
    """Set up a full picture and a small one for the gate, and give the size that the small one really has."""
    mode = full_field_mode(camera.sensor_modes)
    width, height = mode["size"]
    grey_width = min(GREY_WIDTH_PX, width)
    configuration = camera.create_video_configuration(
        main={"size": (width, height), "format": "RGB888"},  # which is B, G, R in memory
        lores={"size": (grey_width, round(grey_width * height / width / 2) * 2), "format": "YUV420"},
        sensor={"output_size": (width, height), "bit_depth": mode["bit_depth"]},
        controls={"FrameRate": min(FPS, mode["fps"])},
        buffer_count=MOST_LENT + 3,
    )
    camera.configure(configuration)
    grey_width, grey_height = camera.camera_configuration()["lores"]["size"]
    return grey_width, grey_height
