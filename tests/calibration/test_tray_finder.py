"""Finding a tray in drawn pictures. Rendered ones are in tests/training."""

import cv2
import numpy as np
import pytest

from knuckle_calibration import find_tray
from knuckle_calibration.geometry import overlap
from tests.calibration.scenes import BOWL, BOX, table


@pytest.mark.parametrize(("outline", "is_round"), [(BOX, False), (BOWL, True)], ids=["box", "bowl"])
def test_the_outside_of_the_rim_is_found_with_dice_in_the_tray(outline, is_round):
    tray = find_tray(table(outline))
    assert tray.is_round == is_round
    assert overlap(tray.outline, outline) > 0.96


def test_the_outline_is_in_the_pictures_own_pixels():
    assert overlap(find_tray(cv2.resize(table(BOX), None, fx=3, fy=3)).outline, BOX * 3) > 0.96


def test_a_tray_may_run_out_of_the_picture():
    outline = np.array([(130, -40), (520, -40), (520, 400), (130, 400)], float)
    assert overlap(find_tray(table(outline)).outline, outline.clip(0)) > 0.95


@pytest.mark.parametrize(
    "picture",
    [
        table(),
        np.zeros((480, 640, 3), np.uint8),
        np.random.default_rng(0).integers(256, size=(480, 640, 3), dtype=np.uint8),
        np.zeros((1, 1, 3), np.uint8),
    ],
    ids=["bare table", "lens cap", "noise", "one pixel"],
)
def test_no_tray_is_made_up(picture):
    assert find_tray(picture) is None
