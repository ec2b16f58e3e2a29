"""The camera that is sent its frames."""

from contextlib import closing

import numpy as np
import pytest

from knuckle_vision.cameras import Camera, CameraError, browser
from knuckle_vision.cameras.browser import BrowserCamera, CameraTaken
from knuckle_vision.cameras.errors import CameraCut, CameraWaiting
from knuckle_vision.media.frames import Frame

BLACK, WHITE = (np.full((64, 64, 3), level, np.uint8) for level in (0, 255))


@pytest.fixture
def camera():
    with closing(BrowserCamera()) as camera:
        yield camera


def test_a_frame_keeps_its_time_and_is_answered_once_the_reader_comes_back(camera):
    first = camera.send(100.0, BLACK)
    assert (camera.read().time_s, first.done()) == (100.0, False)
    camera.send(100.5, BLACK)
    assert (camera.read().time_s, first.result()) == (100.5, True)


def test_frames_are_dropped_and_never_queued(camera):
    older, _, overtaken = (camera.send(time_s, BLACK) for time_s in (1.0, 1.2, 1.1))
    assert (older.result(), overtaken.result(), camera.read().time_s) == (False, False, 1.2)


@pytest.mark.parametrize(
    ("time_s", "bgr", "sender"),
    [(0.0, BLACK, "one"), (60.0, BLACK, "one"), (10.1, BLACK[:32], "one"), (10.1, BLACK, "another")],
    ids=["clock restarted", "lock screen", "turned sideways", "another phone"],
)
def test_frames_that_do_not_follow_on_come_after_a_cut_and_time_goes_on(camera, monkeypatch, time_s, bgr, sender):
    monkeypatch.setattr(browser, "time", Clock())
    camera.send(10.0, BLACK, "one")
    camera.read()
    camera.send(time_s, bgr, sender)
    with pytest.raises(CameraCut):
        camera.read()
    assert camera.read().time_s == pytest.approx(10.0 + browser.CUT_S)


def test_a_program_that_pauses_between_frames_is_missed_but_not_cut(camera, monkeypatch):
    monkeypatch.setattr(browser, "time", Clock())
    camera.send(10.0, BLACK)
    camera.read()
    with pytest.raises(CameraWaiting, match="gone quiet"):
        camera.read()
    camera.send(10.1, BLACK)
    assert camera.read().time_s == 10.1


def test_a_second_phone_is_refused_while_the_first_sends(camera, monkeypatch):
    monkeypatch.setattr(browser, "time", Clock(step_s=0.1))
    camera.send(1.0, BLACK, "one")
    with pytest.raises(CameraTaken):
        camera.send(1.0, BLACK, "another")


def test_a_phone_takes_over_from_the_computers_camera_and_gives_it_back(monkeypatch):
    def feed(closing):
        while not closing.wait(0.01):
            yield Frame(0.0, WHITE)

    def next_picture():
        with pytest.raises(CameraCut):
            camera.read(60)
        return camera.read(60).bgr

    monkeypatch.setattr(browser, "time", clock := Clock(step_s=0))
    with closing(BrowserCamera(Camera("The webcam", feed))) as camera:
        assert camera.read().bgr is WHITE
        camera.send(5.0, BLACK)
        assert next_picture() is BLACK
        clock.now_s += 2 * browser.GIVE_WAY_S
        assert next_picture() is WHITE


def test_the_computers_camera_says_what_is_wrong_with_it():
    def feed(_):
        raise CameraError("No camera was found")

    with closing(BrowserCamera(Camera("The webcam", feed))) as camera, pytest.raises(CameraError, match="No camera"):
        camera.read()


class Clock:
    """By default, a long silence passes between any two looks at it."""

    def __init__(self, step_s=browser.QUIET_S + 1):
        self.now_s, self._step_s = 0.0, step_s

    def monotonic(self):
        self.now_s += self._step_s
        return self.now_s
