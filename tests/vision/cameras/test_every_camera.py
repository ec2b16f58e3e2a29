"""What holds for every kind of camera."""

import time
from itertools import pairwise

import numpy as np
import pytest

from knuckle_vision.cameras import CameraError, VideoEnded, open_camera
from tests.vision.cameras.devices import BLUE, WHITE, Film, next_fault, next_frame, wait_until

WITH_A_CABLE = "pi", "webcam", "plain_webcam", "stream"
every_camera = pytest.mark.parametrize("device", [*WITH_A_CABLE, "film"], indirect=True)
every_cable = pytest.mark.parametrize("device", WITH_A_CABLE, indirect=True)


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return Film(tmp_path_factory.mktemp("film") / "table.mp4")


@pytest.fixture
def device(request):
    return request.getfixturevalue(request.param)


def corners(picture):
    """The top right, and the bottom right."""
    return picture[4, -4], picture[-4, -4]


@every_camera
def test_a_frame_is_upright_bgr_with_a_grey_thumb_of_the_same_view(device):
    with open_camera(device.source) as camera:
        frame = next_frame(camera)
        assert frame.bgr.dtype == np.uint8
        assert np.allclose(corners(frame.bgr), (WHITE, BLUE), atol=12)
        assert frame.thumb.shape == (180, 320)
        assert np.allclose(corners(frame.thumb), (232, 68), atol=15)


@every_camera
def test_times_only_go_forward(device):
    with open_camera(device.source) as camera:
        times_s = [next_frame(camera).time_s for _ in range(5)]
    assert all(earlier < later for earlier, later in pairwise(times_s))


@every_camera
def test_a_slow_reader_skips_to_the_newest_frame(device):
    def skips_ahead():
        before = next_frame(camera)
        time.sleep(0.35)
        return next_frame(camera).time_s - before.time_s > 0.25

    with open_camera(device.source) as camera:
        assert wait_until(skips_ahead)


@every_camera
def test_a_frame_keeps_its_picture_after_later_frames_and_after_closing(device):
    with open_camera(device.source) as camera:
        frames = [next_frame(camera) for _ in range(6)]
    wait_until(lambda: not device.in_use)
    assert all(np.allclose(corners(frame.bgr), (WHITE, BLUE), atol=12) for frame in frames)


@every_camera
def test_closing_frees_the_device_for_the_next_user(device):
    for _ in range(2):
        with open_camera(device.source) as camera:
            next_frame(camera)
            assert device.in_use
        wait_until(lambda: not device.in_use)
        with pytest.raises(CameraError, match="closed"):
            camera.read()


@every_cable
def test_a_dropped_cable_is_reported_and_reading_resumes_by_itself(device):
    with open_camera(device.source) as camera:
        before = next_frame(camera)
        device.plug(False)
        assert not isinstance(next_fault(camera, "check"), VideoEnded)
        wait_until(lambda: not device.in_use)
        device.plug(True)
        after = [next_frame(camera) for _ in range(2)][-1]
        assert after.time_s > before.time_s
        assert np.allclose(corners(after.bgr), (WHITE, BLUE), atol=12)


@every_cable
def test_a_camera_that_is_plugged_in_late_is_picked_up(device):
    device.plug(False)
    with open_camera(device.source) as camera:
        with pytest.raises(CameraError, match=r"check|plug it in"):
            camera.read(60)
        device.plug(True)
        assert next_frame(camera).bgr.any()
