"""Small photos and videos, made from the bundled clip so that they go on working when it is rendered anew."""

from fractions import Fraction
from functools import cache
from itertools import islice

import av
import numpy as np

import knuckle
from knuckle.demos import DEMOS
from knuckle_vision.media.video import Video

CLIP = DEMOS["dice"].clip
THROWS = [[3, 4], [5, 6], [2, 6], [1, 3], [4, 4]]
FPS = 12
BEFORE_S, AFTER_S = 1.0, 0.75  # how much is kept round the moment that a throw is reported
THROW_S = BEFORE_S + AFTER_S
QUICK = {
    "libx264": {"preset": "ultrafast", "crf": "18", "bf": "2"},
    "libx265": {"preset": "ultrafast", "crf": "18", "x265-params": "log-level=none:pools=1"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "b": "2M"},
    "libsvtav1": {"preset": "12", "crf": "25", "b": "0", "svtav1-params": "lp=1"},
    "mjpeg": {"qmax": "4"},
}


@cache
def _scenes():
    """The frames of the clip's first two throws: rolling, and then at rest."""
    moments_s = [reading.time_s for reading in islice(knuckle.replay(CLIP, threads=1), 2)]
    with Video(CLIP, threads=1) as video:
        frames = iter(video)
        frame, scenes = next(frames), []
        for moment_s in moments_s:
            scenes.append([])
            for time_s in moment_s - BEFORE_S + np.arange(round(THROW_S * FPS)) / FPS:
                while frame.time_s < time_s - 0.01:
                    frame = next(frames)
                scenes[-1].append(frame.bgr)
    return scenes


def frames(throws=1):
    return [frame for scene in _scenes()[:throws] for frame in scene]


def still():
    """The first throw at rest."""
    return frames()[-1].copy()


def film(
    path, pictures, codec="libx264", pixels="yuv420p", *, rotation=0, times_s=None, gop=None, encoder=None, **container
):
    """`encoder` has more of FFmpeg's options, and `container` has the keywords of `av.open`."""
    with av.open(str(path), "w", **container) as file:
        stream = file.add_stream(codec, FPS, QUICK[codec] | ({"g": str(gop)} if gop else {}) | (encoder or {}))
        context = stream.codec_context
        context.height, context.width, _ = pictures[0].shape
        context.pix_fmt, context.thread_count = pixels, 1
        context.time_base = tick_s = Fraction(1, FPS if times_s is None else 1000)
        if rotation:
            stream.set_display_rotation(rotation)
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "bgr24")
            frame.pts, frame.time_base = number if times_s is None else round(times_s[number] / tick_s), tick_s
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
    return path


def boxes(row):
    return np.array([piece["box"] for piece in row["pieces"]])


def is_like(row, clean, slack_px=6):
    """Whether two readings have the same faces in the same places."""
    faces, clean_faces = ([piece["value"] for piece in reading["pieces"]] for reading in (row, clean))
    return faces == clean_faces and np.allclose(boxes(row), boxes(clean), atol=slack_px)


def round_one_die(row):
    """The corners of a tray that holds a reading's first die and no other."""
    left, top, right, bottom = row["pieces"][0]["box"]
    return (left, top), (right, top), (right, bottom), (left, bottom)
