"""`knuckle read`: its output and its options."""

import csv
import os
import sys
import threading
from pathlib import Path

import cv2
import numpy as np
import pytest

from knuckle import read
from knuckle.batch import photos as photo_batch
from knuckle_calibration import Profile, save_profile
from knuckle_vision.media.pictures import load_picture
from tests.app.footage import THROWS, frames, round_one_die, still
from tests.app.memory import peak_mb
from tests.app.running import knuckle


@pytest.fixture(autouse=True)
def photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("photos/later").mkdir(parents=True)
    cv2.imwrite("photos/a.jpg", still())
    cv2.imwrite("photos/later/a.jpg", frames(2)[-1])


def test_a_person_gets_a_line_a_photo():
    cv2.imwrite("bare.png", np.full_like(still(), 120))
    assert knuckle("read photos/a.jpg bare.png").out in (
        f"photos/a.jpg: {f}\nbare.png: no pieces\n" for f in ("3 4", "4 3")
    )


def test_a_program_gets_the_reading_that_python_gives():
    (row,) = knuckle("read ./photos/a.jpg --json").rows
    assert row == read("./photos/a.jpg").to_dict()
    assert (row["file"], row["status"], row["reason"]) == ("./photos/a.jpg", "ok", None)
    assert row["pieces"][0].keys() >= {"kind", "value", "confidence", "box", "outline"}


def test_the_csv_has_a_row_a_photo_and_harms_no_other_file():
    Path("photos/a.jpg").rename("=a.jpg")
    assert knuckle("read gone.jpg =a.jpg photos --csv new/photos.csv").status == 1
    before = Path("new/photos.csv").read_text("utf-8"), Path("=a.jpg").read_bytes()
    rows = [(row["file"], row["status"], row["total"], row["pieces"]) for row in csv.DictReader(before[0].splitlines())]
    assert (rows[:2], rows[2][2]) == ([("gone.jpg", "error", "", ""), ("'=a.jpg", "ok", "7", "d6")], "11")
    for line, status in ("gone.jpg --csv new/photos.csv", 1), ("photos --csv =a.jpg", 1), (". --csv =a.jpg", 2):
        assert knuckle(f"read {line}").status == status
    assert (Path("new/photos.csv").read_text("utf-8"), Path("=a.jpg").read_bytes()) == before


def test_a_folder_gives_its_photos_by_name_and_leaves_out_everything_else():
    Path("photos/.thumbnails").mkdir()
    for name in "notes.txt", "._a.jpg", ".thumbnails/a.jpg":
        Path("photos", name).write_text("no photo")
    run = knuckle("read photos --json")
    assert (run.status, run.throws) == (0, THROWS[:2])
    assert [Path(row["file"]) for row in run.rows] == [Path("photos/a.jpg"), Path("photos/later/a.jpg")]


def test_a_missing_file_and_an_empty_folder_are_errors():
    Path("none").mkdir()
    run = knuckle("read gone.jpg none")
    assert (run.status, run.out) == (1, "")
    assert "gone.jpg does not exist" in run.err
    assert "none is a folder with no photos" in run.err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_name_in_another_encoding_is_read():
    Path("photos/a.jpg").rename(os.fsdecode(b"photos/caf\xe9.jpg"))
    run = knuckle("read photos --annotate out")
    assert (run.status, len(run.out.splitlines()), len([*Path("out").iterdir()])) == (0, 2, 2)


def test_another_count_is_unsure_and_no_failure():
    run = knuckle("read photos/a.jpg --count 3 --json")
    assert (run.status, run.rows[0]["status"], run.rows[0]["reason"]) == (0, "unsure", "wrong-count")


def test_more_pieces_than_the_limit_are_unsure():
    left, top, right, bottom = read("photos/a.jpg").pieces[0].box
    cv2.imwrite("heap.jpg", np.tile(still()[top - 6 : bottom + 6, left - 6 : right + 6], (10, 12, 1)))
    (row,) = knuckle("read heap.jpg --json").rows
    assert (row["status"], row["reason"], len(row["pieces"]) > 100) == ("unsure", "wrong-count", True)


def test_a_tray_leaves_out_what_lies_outside_it_at_any_size_and_refuses_another_shape():
    (row,) = knuckle("read photos/a.jpg --json").rows
    save_profile(Profile.of(still(), round_one_die(row)), "tray.txt")
    cv2.imwrite("large.jpg", cv2.resize(still(), None, fx=2, fy=2))
    cv2.imwrite("cropped.jpg", still()[:300])
    run = knuckle("read photos/a.jpg large.jpg cropped.jpg --tray tray.txt --json --threads 3")
    assert (run.status, run.throws) == (1, [[row["pieces"][0]["value"]]] * 2)
    assert "cropped.jpg: the tray profile is for" in run.err


def test_annotate_saves_a_drawn_copy_of_each_and_a_second_run_replaces_them():
    for _ in range(2):
        assert knuckle("read photos --annotate out").status == 0
    assert sorted(path.name for path in Path("out").iterdir()) == ["a-2.jpg", "a.jpg"]
    drawn = cv2.absdiff(load_picture("out/a.jpg"), still()).max(2) > 40
    assert 0.001 < drawn.mean() < 0.2


@pytest.mark.parametrize("folder", ["photos", "photos/later"])
def test_annotate_overwrites_no_photo(folder):
    before = Path(folder, "a.jpg").read_bytes()
    knuckle("read photos/a.jpg --annotate", folder)
    assert Path(folder, "a.jpg").read_bytes() == before
    assert Path(folder, "a-2.jpg").exists()


def test_a_copy_that_cannot_be_saved_costs_no_reading():
    run = knuckle("read photos --json --annotate photos/a.jpg/out")
    assert (run.status, run.throws) == (1, THROWS[:2])
    assert "cannot be written" in run.err


@pytest.mark.parametrize("options", ["--pieces marbles", "--threads 0", "--annotate photos/later/a.jpg"])
def test_wrong_usage_reads_nothing(options):
    run = knuckle(f"read photos/a.jpg {options}")
    assert (run.status, run.out) == (2, "")


def test_threads_read_photos_side_by_side_with_the_same_result(monkeypatch):
    alone, both = knuckle("read photos --json --threads 1"), threading.Barrier(2, timeout=60)
    monkeypatch.setattr(photo_batch, "load_picture", lambda file: (both.wait(), load_picture(file))[1])
    assert knuckle("read photos --json --threads 2") == alone


def test_huge_photos_are_held_one_at_a_time(monkeypatch):
    events = []

    def load(file):
        events.append("start")
        bgr = load_picture(file)
        events.append("end")
        return bgr

    monkeypatch.setattr(photo_batch, "load_picture", load)
    monkeypatch.setattr(photo_batch, "PIXELS_IN_HAND", 1000)
    assert knuckle("read photos photos --json --threads 4").throws == THROWS[:2] * 2
    assert events == ["start", "end"] * 4


def test_ten_times_the_photos_take_the_same_memory():
    few_mb, many_mb = (peak_mb("read", *["photos"] * times, "--threads", 2)[1] for times in (3, 30))
    assert many_mb < few_mb + 25  # holding the pictures would take over 60
