"""A camera on the network, such as a phone or an IP camera."""

import re
import threading
import time
from collections.abc import Generator

import av

from knuckle_vision.cameras.errors import CameraError, VideoEnded
from knuckle_vision.media.ffmpeg import DECODER_LIMITS, MOST_FRAME_PIXELS, UnknownColours, open_input, upright_frame
from knuckle_vision.media.frames import Frame

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "tcp", "udp")
TIMEOUT_S = 5.0
_OPTIONS = {
    # Neither `file` nor a playlist is here, so that a stream cannot have FFmpeg open files.
    "protocol_whitelist": "http,https,rtmp,rtp,tcp,tls,udp",
    "format_whitelist": "mpjpeg,mjpeg,jpeg_pipe,rtsp,mpegts,flv,live_flv,h264,hevc,mov,matroska",
    "rtsp_transport": "tcp",  # Wi-Fi drops UDP packets, and the smears look like motion
    "analyzeduration": "500000",  # microseconds of video that FFmpeg studies before the first frame
}


def stream_name(url: str) -> str:
    """The address without its password or query, fit to show on a page."""
    return "The stream at " + re.sub(r"(?<=://).*@|\?.*", "", url, flags=re.DOTALL)


def stream_feed(url: str, _closing: threading.Event, timeout_s: float = TIMEOUT_S) -> Generator[Frame, None, None]:
    name = stream_name(url)
    try:
        with open_input(url, _OPTIONS, timeout_s) as container:
            if not container.streams.video:
                raise CameraError(f"{name} has no picture; check the address")
            if container.duration and (container.size or 0) > 0:  # each connection would score its throws again
                raise VideoEnded(f"{name} is a video file and not a live camera; download it, and give its name")
            stream = container.streams.video[0]
            if stream.codec_context.width * stream.codec_context.height > MOST_FRAME_PIXELS:
                raise CameraError(f"{name} has more than {MOST_FRAME_PIXELS // 10**6} megapixels; lower its resolution")
            stream.codec_context.options = dict(DECODER_LIMITS)
            for packet in container.demux(stream):
                try:
                    frames = packet.decode()
                except av.InvalidDataError:  # one damaged packet is not worth a new connection
                    continue
                yield from (upright_frame(frame, time.monotonic()) for frame in frames)
    except UnknownColours as error:
        raise CameraError(f"{name} {error}") from error
    except av.ExitError as error:  # how PyAV reports its timeout
        raise CameraError(f"{name} does not answer; check that the camera is on, and on this network") from error
    except av.FFmpegError as error:
        raise CameraError(f"{name} cannot be read ({error.strerror}); check the address and the camera") from error
