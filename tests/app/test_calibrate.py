"""`knuckle calibrate`."""

import cv2
import numpy as np
import pytest

from knuckle_calibration import load_profile, sheet_pdf
from knuckle_calibration.geometry import overlap
from tests.app.footage import film
from tests.app.running import knuckle
from tests.calibration.scenes import BOWL, BOX, moved, nudge, table, with_sheet

BANK = "160,120 260,120 260,200"
CORNERS = "130,90 520,100 530,400 120,390"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("knuckle.table.options.user_data_path", lambda _: tmp_path / "data")


def calibrate(picture, *options):
    cv2.imwrite("photo.png", picture)
    return knuckle("calibrate photo.png", *options)


def saved():
    return load_profile("data/tray.txt")


def test_the_tray_under_a_camera_is_saved_where_the_table_looks():
    run = knuckle("calibrate --annotate seen.png --camera", film("table.mp4", [table(BOX)] * 3))
    assert run.status == 0
    assert "The tray covers 39% of the 640x480 picture" in run.out
    assert overlap(saved().tray, BOX) > 0.96
    assert cv2.absdiff(cv2.imread("seen.png"), table(BOX)).max() > 100


def test_corners_can_be_typed_where_no_tray_is_found():
    run = calibrate(table(), "--annotate", "seen.png")
    assert (run.status, cv2.imread("seen.png").shape) == (1, (480, 640, 3))
    assert "--corners" in run.err
    (row,) = calibrate(table(), "--corners", CORNERS, "--bank", BANK, "--out", "mine.txt", "--json").rows
    assert (row["profile"], row["tray"], row["mm_per_pixel"]) == ("mine.txt", BOX.tolist(), None)
    assert load_profile("mine.txt").in_bank((240, 140))


def test_the_sheet_adds_a_scale_to_the_saved_outline():
    calibrate(table(BOX), "--corners", CORNERS, "--bank", BANK)
    assert "A pixel is 0.70" in calibrate(with_sheet(table(BOX), 0.7)).out
    assert overlap(saved().tray, BOX) > 0.96
    assert saved().bank


def test_calibrating_again_keeps_the_scale_and_the_bank_zone_of_a_nudged_tray():
    calibrate(with_sheet(table(BOX), 0.7), "--corners", CORNERS, "--bank", BANK)
    calibrate(moved(table(BOX), nudge(20)))
    assert saved().mm_per_px == pytest.approx(0.7, 0.02)
    assert np.allclose(saved().bank[0], (180, 120), atol=4)


def test_a_bank_zone_is_added_to_an_outline_that_was_typed():
    calibrate(table(), "--corners", CORNERS)
    assert calibrate(table(), "--bank", BANK).status == 0
    assert np.allclose(saved().tray, BOX, atol=1)


def test_another_tray_drops_the_bank_zone_and_says_so():
    calibrate(table(BOX), "--bank", BANK)
    assert "no longer hold" in calibrate(table(BOWL)).out
    assert saved().bank is None


def test_the_sheet_is_written_to_print(tmp_path):
    assert "100%" in knuckle("calibrate --sheet sheet.pdf").out
    assert (tmp_path / "sheet.pdf").read_bytes() == sheet_pdf()


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--camera", "demo"], 2, "not both"),
        (["--sheet", "sheet.pdf"], 2, "only writes the sheet"),
        (["--corners", "1 2 3 4"], 2, "not a corner"),
        (["--out", "./photo.png"], 2, "would overwrite"),
        (["--annotate", "photo.png"], 2, "would overwrite"),
        (["--corners", "1,2 3,4"], 1, "from 3 to"),
        (["--corners", CORNERS, "--bank", "0,0 200,0 200,200"], 1, "inside the tray"),
        (["--corners", CORNERS, "--annotate", "seen.doc"], 1, "cannot hold a picture"),
        (["--corners", CORNERS, "--out", "photo.png/tray.txt"], 1, "cannot be written"),
    ],
)
def test_a_mistake_gets_one_message_and_changes_nothing(options, status, words):
    calibrate(table(BOX), "--corners", CORNERS)
    before, run = saved(), calibrate(table(BOX), *options)
    assert (run.status, run.out, run.err.count("\n")) == (status, "", 1)
    assert words in run.err
    assert saved() == before
    assert np.array_equal(cv2.imread("photo.png"), table(BOX))
