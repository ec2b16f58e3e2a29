"""A profile, and its file as people and editors save it."""

import errno
import os

import pytest

from knuckle_calibration import CalibrationError, Profile, load_profile, save_profile

TEXT = """\
# The kitchen table
version = 1
picture = 1280x720
tray = 100,80.5 1100,80 1100,650 100,650
bank = 110,90 300,90 300,200
mm-per-pixel = 0.3125
lens = -0.045
view = 4x2 0001020304050aff
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "tray.txt").write_text(TEXT)
    return tmp_path / "tray.txt"


def test_a_file_of_version_1_means_what_it_says(path):
    profile = load_profile(path)
    assert (profile.size_wh, profile.tray[0], profile.mm_per_px, profile.lens) == (
        (1280, 720),
        (100, 80.5),
        0.3125,
        -0.045,
    )
    assert profile.view.grey.tolist() == [[0, 1, 2, 3], [4, 5, 10, 255]]
    assert profile.in_bank((280, 100))
    assert not profile.in_bank((600, 400))


def test_a_saved_profile_loads_as_itself(path, tmp_path):
    save_profile(load_profile(path), tmp_path / "new" / "Zoë's tray")
    assert load_profile(tmp_path / "new" / "Zoë's tray") == load_profile(path)


SPELLINGS = {
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "CRLF": TEXT.replace("\n", "\r\n").encode(),
    "CR": TEXT.replace("\n", "\r").encode(),
    "UTF-16": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": TEXT.encode("utf-16-be"),
    "tabs": TEXT.replace(" ", "\t").encode(),
    "upper case": TEXT.upper().encode(),
    "colons": TEXT.replace(" =", ":").replace(",", ", ").encode(),
    "Windows accents": TEXT.replace("kitchen", "café").encode("cp1252"),
    "a word processor": TEXT.replace("-0", "\N{MINUS SIGN}0").replace("0x7", "0 \N{MULTIPLICATION SIGN} 7").encode(),
    "another order": "\n".join(reversed(TEXT.splitlines())).encode(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_profile_is_the_same_however_it_was_saved(path, spelling):
    clean = load_profile(path)
    path.write_bytes(SPELLINGS[spelling])
    assert load_profile(path) == clean


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("version = 1", "version = 2", "version '2'.*upgrade"),
        ("version = 1", "", "not a tray profile"),
        ("picture = 1280x720", "", "no `picture =` line"),
        ("1280x720", "0x720", "sides must be from 1"),
        ("bank", "bnak", "line 5: .*did you mean bank"),
        ("bank", "tray", "line 5: tray is given twice"),
        ("0.3125", "0,3125", "line 6: '0,3125' is not a number"),
        ("0.3125", "0", "scale must be"),
        ("-0.045", "nan", "line 7"),
        ("-0.045", "-4.5", "distortion must be"),
        ("100,80.5", "100,80,5", "line 4: .*not a corner"),
        ("1100,80 1100,650", "1100,650 1100,80", "crosses itself"),
        ("1100,80 1100,650", "", "from 3 to 256 corners"),
        ("1100,80", "11000,80", "far outside"),
        ("300,200", "300,90.1", "next to none"),
        ("0aff", "0a", "line 8: the view is damaged"),
        ("kitchen", "x" * 500_000, "larger than 500 kB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_refused_with_its_file_and_cause(path, old, new, words):
    path.write_text(TEXT.replace(old, new))
    with pytest.raises(CalibrationError, match=rf"tray\.txt .*{words}"):
        load_profile(path)


@pytest.mark.parametrize(("name", "words"), [("gone.txt", "does not exist"), (".", "not a file")])
def test_a_path_that_is_no_profile_is_explained(tmp_path, name, words):
    with pytest.raises(CalibrationError, match=words):
        load_profile(tmp_path / name)


def test_a_full_disk_leaves_the_old_profile_whole(path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CalibrationError, match="No space left"):
        save_profile(Profile((100, 100), ((0, 0), (90, 0), (90, 90))), path)
    assert [file.read_text() for file in path.parent.iterdir()] == [TEXT]


def test_a_profile_fits_any_size_of_the_same_picture_but_no_other_shape(path):
    profile = load_profile(path)
    larger = profile.for_size((2560, 1440))
    assert (larger.tray[0], larger.bank[0]) == ((200, 161), (220, 180))
    assert larger.distance_mm((200, 200), (900, 200)) == pytest.approx(profile.distance_mm((100, 100), (450, 100)))
    with pytest.raises(CalibrationError, match="another shape"):
        profile.for_size((640, 480))
