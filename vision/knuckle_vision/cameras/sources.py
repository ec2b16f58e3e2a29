"""From what follows `--camera` to a camera."""

import re
import threading
from collections.abc import Generator
from functools import partial
from pathlib import Path

from knuckle_vision.cameras.camera import Camera
from knuckle_vision.cameras.errors import CameraError
from knuckle_vision.cameras.mains import mains_hz
from knuckle_vision.cameras.pi import find_pi_camera, pi_feed
from knuckle_vision.cameras.playback import Playback, video_feed
from knuckle_vision.cameras.stream import SCHEMES, stream_feed, stream_name
from knuckle_vision.cameras.webcam import NoWebcam, ask_permission, first_webcam, remedy, webcam_feed
from knuckle_vision.errors import InputError
from knuckle_vision.media.frames import Frame
from knuckle_vision.media.video import Video

_CHOICES = "auto, pi, a webcam's number, a stream's URL or a video file"


def open_camera(source: str, loop: bool = False) -> Camera:
    """`source` is `auto`, `pi`, a webcam's number, a stream's URL, or a video file, which `loop` plays for ever.

    Raises InputError if it can never work, as with a file that is not a video. A camera that is only unplugged
    opens all the same, and its reads fail until it is there.
    """
    word = source.strip().lower()
    if word == "auto":
        ask_permission(first_webcam())
        return Camera("The camera", partial(_any_feed, mains_hz()))
    if word == "browser":
        raise InputError(f"A browser is a camera only for `knuckle play`; give {_CHOICES}")
    if word == "pi":
        return Camera("The Pi camera", partial(pi_feed, mains_hz()))
    if webcam := re.fullmatch(r"(?:/dev/video)?([0-9]{1,2})", word):
        ask_permission(int(webcam[1]))
        return Camera(f"Webcam {int(webcam[1])}", partial(webcam_feed, int(webcam[1])))
    if address := re.fullmatch(r"([A-Za-z][A-Za-z0-9+]+)(://.*)", source.strip(), re.DOTALL):
        scheme = address[1].lower()
        if scheme not in SCHEMES:
            raise InputError(f"knuckle cannot read {scheme}:// streams; it reads {', '.join(SCHEMES)}")
        return Camera(stream_name(scheme + address[2]), partial(stream_feed, scheme + address[2]))
    if "\0" in source or not word or (re.fullmatch(r"[\w-]{1,40}", word) and not Path(source).exists()):
        raise InputError(f"{source!r} is not a camera; give {_CHOICES}")
    with Video(source):
        return Playback(source, partial(video_feed, source, loop))


def _any_feed(mains_hz: int, closing: threading.Event) -> Generator[Frame, None, None]:
    """A Pi camera if there is one, or else a webcam. The choice is made anew after each fault."""
    try:
        has_pi_camera = find_pi_camera() is not None
    except CameraError:
        has_pi_camera = False
    try:
        yield from pi_feed(mains_hz, closing) if has_pi_camera else webcam_feed(first_webcam(), closing)
    except NoWebcam as error:
        raise CameraError(f"No camera was found; {remedy()}, or name one with --camera") from error
