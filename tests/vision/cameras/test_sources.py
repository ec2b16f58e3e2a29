"""What `--camera` takes, and what is peculiar to webcams, streams and video files."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from knuckle_vision.cameras import Camera, VideoEnded, open_camera
from knuckle_vision.cameras.stream import stream_feed
from knuckle_vision.errors import InputError
from tests.vision.cameras.devices import PATIENCE_S, Film, next_fault, next_frame


@pytest.mark.parametrize(
    ("source", "words"),
    [("picam", "not a camera"), ("", "not a camera"), ("gone.mp4", "does not exist"), ("ftp://127.0.0.1", "ftp://")],
)
def test_a_source_that_can_never_work_is_refused_at_once(source, words):
    with pytest.raises(InputError, match=words):
        open_camera(source)


def test_auto_falls_back_on_a_webcam_and_says_when_there_is_none(pi, webcam):
    pi.board.sensor = None
    webcam.plug(False)
    with open_camera(" Auto ") as camera:
        next_fault(camera, "No camera was found")
        webcam.plug(True)
        assert next_frame(camera).bgr.shape == (180, 320, 3)


def test_whatever_a_driver_raises_is_named_and_outlived():
    def feed(_closing):
        raise BufferError

    with Camera("The camera", feed) as camera:
        assert next_fault(camera, "The camera failed (BufferError)")


def test_a_webcam_that_sends_only_damaged_pictures_is_reported(webcam):
    webcam.jpeg = np.zeros(100, np.uint8)
    with open_camera("/dev/video0") as camera:
        assert next_fault(camera, "damaged pictures")


def test_a_stream_that_stalls_times_out_and_is_joined_again(stream):
    with Camera("The stream", partial(stream_feed, stream.source, timeout_s=1), retry_s=0) as camera:
        next_frame(camera)
        stream.stalled = True
        next_fault(camera, "check")
        stream.stalled = False
        assert next_frame(camera).bgr.any()


def test_a_streams_password_is_never_shown(stream):
    stream.plug(False)
    with open_camera(stream.source.replace("//", "//ann:secret@") + "?key=secret") as camera:
        assert "secret" not in camera.name + str(next_fault(camera, "cannot be read"))


def test_a_video_file_at_a_url_is_refused_and_not_scored_over_and_over(stream, tmp_path):
    stream.file = Path(Film(tmp_path / "table.mkv", frames=20).source).read_bytes()
    with open_camera(stream.source) as camera, pytest.raises(VideoEnded, match="download it"):
        camera.read(PATIENCE_S)


def test_a_video_plays_no_faster_than_it_was_filmed_and_then_stays_ended(tmp_path):
    with open_camera(Film(tmp_path / "table.mp4", frames=6).source) as camera:
        started_s = time.monotonic()
        with suppress(VideoEnded):
            while frame := camera.read(PATIENCE_S):
                assert time.monotonic() - started_s >= frame.time_s - 0.02
        assert frame.time_s == pytest.approx(0.5)
        with pytest.raises(VideoEnded, match="has ended"):
            camera.read()


def test_a_looped_video_runs_on_in_time(tmp_path):
    with open_camera(Film(tmp_path / "table.mp4", frames=2).source, loop=True) as camera:
        assert [camera.read(PATIENCE_S).time_s for _ in range(5)][-1] > 0.35
