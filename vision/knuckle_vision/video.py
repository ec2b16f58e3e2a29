"""Video files, as upright frames with times."""

import os
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType

import av
import numpy as np

from knuckle_models.runtime import Array
from knuckle_vision.errors import InputError
from knuckle_vision.frames import Frame
from knuckle_vision.pictures import check_file

MOST_FRAME_PIXELS = 36_000_000  # above 8K
ASSUMED_FPS = 30.0  # a Pi camera's default
SHORT_BY_S = 1.0  # ending this long before the length in its header, a video was cut short
_RAW_FORMATS = {"h264", "hevc", "mjpeg", "jpeg_pipe", "image2"}  # these carry no times
_LUMA_FORMATS = {"yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p", "nv12", "gray"}
# Playlists and the like, which would have FFmpeg open other files or hosts, are left out.
_CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,gif,ivf,h264,hevc,mjpeg,jpeg_pipe,image2"


class Video:
    """Open it with `with`, and iterate over it once. `fps` replaces the file's own times."""

    def __init__(self, path: str | os.PathLike[str], fps: float | None = None, threads: int | None = None) -> None:
        check_file(path)
        self._path = path
        options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "file"}
        try:
            self._container = av.open(str(Path(path).absolute()), options=options, metadata_errors="ignore")
        except PermissionError as error:
            raise InputError(f"{path} cannot be opened: {error.strerror}") from error
        except av.FFmpegError as error:
            raise InputError(f"{path} is not a video, or was cut off before it was finished; copy it again") from error
        try:
            self._stream = self._video_stream()
        except InputError:
            self._container.close()
            raise
        self._stream.thread_type, self._stream.thread_count = "AUTO", threads or 0
        self.rate_is_assumed = fps is None and self._container.format.name in _RAW_FORMATS
        self._fixed_fps = ASSUMED_FPS if self.rate_is_assumed else fps
        self.fps = self._fixed_fps or float(self._stream.average_rate or self._stream.guessed_rate or ASSUMED_FPS)
        self.duration_s = None if self._fixed_fps else self._stated_duration_s()

    def __enter__(self) -> "Video":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        """Raises InputError, after the frames that could be read, if the file is damaged or cut short."""
        first_s, time_s, count, last_lasts_s = None, 0.0, 0, 0.0
        try:
            for count, frame in enumerate(self._container.decode(self._stream), 1):
                if self._fixed_fps or frame.time is None:
                    time_s = (count - 1) / self.fps
                else:
                    first_s = frame.time if first_s is None else first_s
                    time_s = (
                        frame.time - first_s if count == 1 or frame.time - first_s > time_s else time_s + 1 / self.fps
                    )
                    last_lasts_s = float((getattr(frame, "duration", 0) or 0) * (frame.time_base or 0))
                yield _upright(frame, time_s)
        except av.FFmpegError as error:
            raise InputError(
                f"{self._path} is damaged or cut short after {time_s:.1f} s; the rest was not read"
            ) from error
        if count == 0:
            raise InputError(f"{self._path} holds no frames; copy it again")
        if count == 1:
            raise InputError(f"{self._path} holds a single picture; for a photo, use `knuckle read`")
        if self.duration_s is not None and time_s + last_lasts_s + 1 / self.fps < self.duration_s - min(
            SHORT_BY_S, self.duration_s / 5
        ):
            raise InputError(f"{self._path} is cut short: it ends at {time_s:.1f} s of {self.duration_s:.1f} s")

    def _video_stream(self) -> av.VideoStream:
        if not self._container.streams.video:
            raise InputError(f"{self._path} has no picture, only sound or data")
        stream = self._container.streams.video[0]
        if stream.codec_context is None:
            raise InputError(f"{self._path} uses a codec that knuckle cannot decode; convert it to H.264")
        if stream.width * stream.height > MOST_FRAME_PIXELS:
            raise InputError(
                f"{self._path} has frames of more than {MOST_FRAME_PIXELS // 10**6} megapixels; scale it down"
            )
        return stream

    def _stated_duration_s(self) -> float | None:
        """The picture's own length. The container's may be that of a longer sound track."""
        stream = self._stream
        if self._container.format.name == "avi" and stream.frames:
            return stream.frames / self.fps
        if stream.duration and stream.time_base:
            return float(stream.duration * stream.time_base)
        start_s = float((stream.start_time or 0) * (stream.time_base or 0))
        try:
            hours, minutes, seconds = map(float, stream.metadata["DURATION"].split(":"))
        except (KeyError, ValueError):
            alone = len(self._container.streams) == 1 and self._container.duration
            return alone / av.time_base - start_s if alone else None
        return hours * 3600 + minutes * 60 + seconds - start_s


def _upright(frame: av.VideoFrame, time_s: float) -> Frame:
    turns = round(frame.rotation / 90) % 4

    def bgr() -> Array:
        return np.ascontiguousarray(np.rot90(frame.to_ndarray(format="bgr24"), turns))

    if frame.format.name in _LUMA_FORMATS:
        plane = frame.planes[0]
        grey = np.frombuffer(memoryview(plane), np.uint8).reshape(-1, plane.line_size)[: frame.height, : frame.width]
    else:
        grey = frame.to_ndarray(format="gray")
    return Frame(time_s, bgr, np.rot90(grey, turns))
