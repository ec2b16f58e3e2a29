"""When a Pi camera's settings are locked, to what, and when they are let go."""

import numpy as np
import pytest

from knuckle_vision.cameras.mains import mains_hz
from knuckle_vision.cameras.metering import Metering
from knuckle_vision.errors import InputError
from tests.vision.cameras.fake_picamera2 import AF_FAILED, AF_FOCUSED, AF_MANUAL, AF_SCANNING, CONTROLS, LENS_CONTROLS

SETTLED = {"AeState": 2, "ExposureTime": 10_000, "AnalogueGain": 2.0, "ColourGains": (2.0, 1.5)}


def run(metering, start_s, end_s, level=100, **metadata):
    """The controls that were set between these times."""
    asked = (metering.update(time_s, SETTLED | metadata, level) for time_s in np.arange(start_s, end_s, 0.1))
    return [controls for controls in asked if controls]


@pytest.mark.parametrize(
    ("hertz", "found_us", "locked_us"),
    [(50, 14_000, 10_000), (50, 33_000, 20_000), (60, 18_000, 16_666), (50, 900, 900)],
)
def test_the_exposure_is_locked_to_whole_flickers_and_the_gain_makes_up_the_rest(hertz, found_us, locked_us):
    (lock,) = run(Metering(CONTROLS, hertz), 0, 1, ExposureTime=found_us)
    assert lock["ExposureTime"] == locked_us
    assert lock["AnalogueGain"] * locked_us == pytest.approx(2 * found_us)


@pytest.mark.parametrize("unsettled", [{"AeState": 1}, {"AfState": 1}])
def test_a_camera_that_never_settles_is_locked_in_the_end(unsettled):
    metering = Metering(CONTROLS, 50)
    assert not run(metering, 0, 5, **unsettled)
    assert len(run(metering, 5, 10, **unsettled)) == 1


@pytest.mark.parametrize("state", [AF_SCANNING, AF_FAILED])
def test_a_lens_that_has_found_no_focus_is_left_to_go_on_looking(state):
    (lock,) = run(Metering(CONTROLS | LENS_CONTROLS, 50), 0, 30, AfState=state, LensPosition=11.0)
    assert not lock.keys() & LENS_CONTROLS


def test_a_late_focus_is_locked_on_the_dice_and_not_on_the_hand_that_brings_them():
    metering = Metering(CONTROLS | LENS_CONTROLS, 50)
    run(metering, 0, 10, AfState=AF_FAILED, LensPosition=11.0)
    assert not run(metering, 10, 12, AfState=AF_FOCUSED, LensPosition=6.0)
    assert run(metering, 12, 30, AfState=AF_FOCUSED, LensPosition=3.0) == [{"AfMode": AF_MANUAL, "LensPosition": 3}]


def test_a_lock_that_did_not_take_is_sent_again():
    first, second = run(Metering(CONTROLS, 50), 0, 2.2, ExposureTime=14_000)
    assert first == second


def test_a_hand_changes_nothing_but_a_lamp_switched_on_is_metered_afresh():
    metering = Metering(CONTROLS, 50)
    run(metering, 0, 3)
    assert not run(metering, 3, 6, level=30) + run(metering, 6, 20)
    automatic, lock = run(metering, 20, 30, level=220)
    assert (automatic["ExposureTime"], automatic["AwbEnable"], lock["AwbEnable"]) == (0, True, False)


@pytest.mark.parametrize(("zone", "hertz"), [("Europe/Rome", 50), ("America/Chicago", 60), ("America/Santiago", 50)])
def test_the_mains_frequency_follows_the_time_zone(monkeypatch, zone, hertz):
    monkeypatch.delenv("KNUCKLE_MAINS_HZ")
    monkeypatch.setenv("TZ", zone)
    assert mains_hz() == hertz


def test_a_mains_frequency_that_does_not_exist_is_refused(monkeypatch):
    monkeypatch.setenv("KNUCKLE_MAINS_HZ", "55")
    with pytest.raises(InputError, match="50 or 60"):
        mains_hz()
