"""Webcams on macOS and Windows, against a fake with the habits that OpenCV's source shows there."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from knuckle.camera_sample import watch
from knuckle_vision.cameras import CameraError, open_camera
from knuckle_vision.media.frames import Frame
from tests.vision.cameras.devices import PATIENCE_S, SCENE, next_fault, next_frame

SETTING_AT_IMPORT = """
import os, sys
def note(event, arguments):
    if event == "import" and arguments[0] == "cv2":
        print(os.environ.get("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS"), flush=True)
        os._exit(0)
sys.addaudithook(note)
import knuckle.camera_sample
"""


@pytest.fixture
def system(monkeypatch):
    return lambda name: monkeypatch.setattr("knuckle_vision.cameras.webcam.sys", SimpleNamespace(platform=name))


@pytest.mark.parametrize("source", ["auto", "0"])
def test_macos_is_made_to_ask_for_permission_and_the_camera_starts_once_it_is_given(source, webcam, system):
    system("darwin")
    webcam.permitted = False
    with open_camera(source) as camera:
        assert webcam.asked
        assert "cable" not in str(next_fault(camera, "System Settings > Privacy & Security > Camera"))
        webcam.permitted = True
        assert next_frame(camera).bgr.any()


def test_on_windows_a_webcam_that_does_not_open_leads_to_the_privacy_setting(webcam, system):
    system("win32")
    webcam.permitted = False
    with open_camera("0") as camera:
        assert next_fault(camera, "let desktop apps use the camera")


def test_a_webcam_whose_first_reads_time_out_is_not_called_unplugged(webcam, monkeypatch):
    monkeypatch.setattr("knuckle_vision.cameras.webcam.WARM_UP_S", PATIENCE_S)
    webcam.cold_reads = 3
    with open_camera("0") as camera:
        assert camera.read(PATIENCE_S).bgr.any()


def test_the_doctor_and_calibrate_wait_for_a_webcam_that_takes_half_a_minute_to_open():
    def read(timeout_s):
        if timeout_s < 30:
            raise CameraError("it has not sent a picture yet")
        return Frame(0, SCENE)

    assert watch(SimpleNamespace(name="Webcam 0", read=read), 0, 0).bgr is SCENE


def test_the_slow_start_on_windows_is_switched_off_before_opencv_loads():
    unset = {name: value for name, value in os.environ.items() if not name.startswith("OPENCV")}
    command = [sys.executable, "-c", SETTING_AT_IMPORT]
    assert subprocess.run(command, env=unset, capture_output=True, text=True, timeout=300).stdout == "0\n"
