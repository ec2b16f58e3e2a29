"""Real clips, encoded again and disturbed, give the throws that they gave before.

KNUCKLE_REAL names the real pictures' folder. By default this takes one clip; KNUCKLE_ALL_CLIPS=1 takes every one.
"""

import math
import os
from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

import knuckle
from knuckle_vision.media.video import Video

REAL = os.environ.get("KNUCKLE_REAL")
CLIPS = sorted(Path(REAL, "clips").rglob("*.mp4"), key=lambda clip: clip.stat().st_size) if REAL else []
LONGEST_SIDE_PX = 960


def shadow(bgr, seconds):
    across = np.linspace(0, 1, bgr.shape[1], dtype=np.float32) - seconds / 2 % 1.6 + 0.3
    return cv2.multiply(
        bgr, np.broadcast_to((1 - 0.4 / (1 + (across / 0.15) ** 4))[:, None], bgr.shape).copy(), dtype=cv2.CV_8U
    )


CHANGES = {
    "mjpeg at 10 fps": ("mjpeg", 10, lambda bgr, _: bgr),
    "hevc at 15 fps": ("libx265", 15, lambda bgr, _: bgr),
    "exposure steps": (
        "libx264",
        15,
        lambda bgr, s: cv2.convertScaleAbs(bgr, alpha=(1, 1.25, 1, 0.75)[int(s / 0.7) % 4]),
    ),
    "blur": ("libx264", 15, lambda bgr, s: cv2.GaussianBlur(bgr, (0, 0), 0.3 + 1.2 * math.sin(s * 2) ** 2)),
    "jolts": ("libx264", 15, lambda bgr, s: np.roll(bgr, (int(s / 1.3) % 2 * 9, int(s / 1.3) % 2 * 12), (0, 1))),
    "a passing shadow": ("libx264", 15, shadow),
}
QUICKLY = {"libx264": {"preset": "ultrafast"}, "libx265": {"preset": "ultrafast", "x265-params": "log-level=none"}}


@cache
def throws(clip):
    return [sorted(reading.values) for reading in knuckle.replay(clip, threads=1)]


def encode_again(clip, path, codec, fps, change):
    with Video(clip, threads=1) as video, av.open(path, "w") as container:
        stream, written = container.add_stream(codec, fps, QUICKLY.get(codec, {"qmax": "5"})), 0
        stream.codec_context.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        for frame in video:
            if frame.time_s < written / fps - 1e-3:
                continue
            scale = min(1, LONGEST_SIDE_PX / max(frame.bgr.shape))
            size_wh = [round(side * scale / 2) * 2 for side in frame.bgr.shape[1::-1]]
            if not written:
                stream.codec_context.width, stream.codec_context.height = size_wh
            bgr = change(cv2.resize(frame.bgr, size_wh, interpolation=cv2.INTER_AREA), frame.time_s)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(bgr, "bgr24")))
            written += 1
        container.mux(stream.encode())


@pytest.mark.parametrize(
    "clip", CLIPS if os.environ.get("KNUCKLE_ALL_CLIPS") else CLIPS[:1], ids=lambda clip: clip.name
)
@pytest.mark.parametrize("name", CHANGES)
def test_the_throws_do_not_change(clip, name, tmp_path):
    encode_again(clip, path := tmp_path / "again.mkv", *CHANGES[name])
    assert throws(path) == throws(clip) != []
