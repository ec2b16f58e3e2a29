"""A nudged camera is followed, or reported."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from knuckle_calibration import Follower, Profile
from knuckle_calibration.follower import LOST_AFTER_S
from tests.calibration.scenes import BOWL, BOX, moved, nudge, table

BANK = np.array([(160, 120), (260, 120), (260, 200)], float)


def watch(follower, picture, start_s, end_s):
    """Whether anything changed."""
    return any([follower.update(picture, time_s) for time_s in np.arange(start_s, end_s, 0.25)])  # noqa: C419


@pytest.mark.parametrize("motion", [nudge(15), nudge(-40, 25), nudge(10, 10, turn_deg=4)], ids=["15 px", "far", "turn"])
def test_the_tray_and_its_bank_zone_follow_a_nudge_seen_in_a_thumb(motion):
    follower = Follower(Profile.of(table(BOX), BOX, BANK))
    later = moved(table(BOX, dice=[(400, 160)]), motion)
    assert watch(follower, cv2.resize(cv2.cvtColor(later, cv2.COLOR_BGR2GRAY), (320, 240)), 0, 3)
    assert np.allclose(follower.profile.tray, cv2.transform(BOX[None], motion)[0], atol=3)
    assert np.allclose(follower.profile.bank, cv2.transform(BANK[None], motion)[0], atol=3)


def test_a_bowl_is_followed_too():
    found = Follower(Profile.of(table(BOWL), BOWL)).locate(moved(table(BOWL), nudge(15, -8)))
    assert np.allclose(found.area.mean(0) - BOWL.mean(0), (15, -8), atol=2)


def test_the_scale_follows_a_camera_that_sags():
    profile = replace(Profile.of(table(BOX), BOX), mm_per_px=0.5)
    assert Follower(profile).locate(moved(table(BOX), nudge(zoom=1.05))).mm_per_px == pytest.approx(0.5 / 1.05, 0.01)
    assert Follower(profile).locate(moved(table(BOX), nudge(15))).mm_per_px == 0.5


def test_other_dice_dimmer_light_and_an_arm_over_the_rim_move_nothing():
    follower = Follower(Profile.of(table(BOX), BOX))
    evening = table(BOX, dice=[(200, 300)]) // 2
    assert not watch(follower, evening, 0, 3)
    assert not watch(follower, cv2.line(evening.copy(), (640, 300), (380, 250), (90, 110, 160), 80), 3, 6)


def test_a_tray_that_is_taken_away_is_reported_lost_until_it_is_back():
    follower = Follower(profile := Profile.of(table(BOX), BOX))
    assert not watch(follower, table(), 0, LOST_AFTER_S)
    assert watch(follower, table(), LOST_AFTER_S, 12)
    assert (follower.lost, follower.profile) == (True, profile)
    assert watch(follower, table(BOX), 12, 14)
    assert not follower.lost


def test_a_profile_typed_without_a_view_follows_from_its_first_frame():
    follower = Follower(Profile((640, 480), BOX))
    assert not watch(follower, table(BOX), 0, 2)
    assert watch(follower, moved(table(BOX), nudge(15)), 2, 5)
    assert np.allclose(follower.profile.tray, BOX + np.array([15, 0]), atol=3)
