"""Writes frames to an H.264 video, each at its own time."""

import os
from fractions import Fraction
from pathlib import Path
from types import TracebackType

import av
import cv2

from knuckle_models.runtime import Array
from knuckle_vision.errors import InputError

TICK_S = Fraction(1, 1000)


class Recorder:
    """Use it with `with`. The first frame sets the size, and later ones are scaled to it."""

    def __init__(
        self, path: str | os.PathLike[str], fps: float = 30, quality: int = 21, preset: str = "veryfast"
    ) -> None:
        self._path, self._last_tick = path, -1
        try:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            self._container = av.open(str(Path(path).absolute()), "w")
            options = {"crf": str(quality), "preset": preset}
            self._stream = self._container.add_stream("libx264", Fraction(fps).limit_denominator(1001), options)
        except OSError as error:
            raise InputError(f"{path} cannot be written: {error.strerror}") from error
        except ValueError as error:
            raise InputError(f"{path} cannot hold a video; give a name that ends in .mp4, .mov or .mkv") from error
        self._stream.codec_context.time_base = TICK_S

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            if self._last_tick >= 0:
                self._encode(None)
        finally:
            self._container.close()

    def write(self, bgr: Array, time_s: float) -> None:
        stream = self._stream
        if self._last_tick < 0:
            stream.height, stream.width = (max(2, side - side % 2) for side in bgr.shape[:2])  # H.264 needs even sides
        if bgr.shape[:2] != (stream.height, stream.width):
            bgr = cv2.resize(bgr, (stream.width, stream.height))
        frame = av.VideoFrame.from_ndarray(bgr, format="bgr24")
        self._last_tick = max(self._last_tick + 1, round(time_s / TICK_S))
        frame.pts, frame.time_base = self._last_tick, TICK_S
        self._encode(frame)

    def _encode(self, frame: av.VideoFrame | None) -> None:
        try:
            self._container.mux(self._stream.encode(frame))
        except (OSError, av.FFmpegError) as error:
            raise InputError(f"{self._path} cannot be written: {error.strerror}") from error
