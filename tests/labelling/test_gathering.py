"""Where pictures come from."""

import json
import socket
import threading
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from knuckle.labelling.live import Live
from knuckle.table.rig.pictures import pictures_of
from knuckle.table.store import Store
from knuckle.table.table import Table
from knuckle_training.datasets import DataSet
from knuckle_vision.cameras import CameraError, VideoEnded
from knuckle_vision.media.video import Video
from tests.datasets.support import knuckle, pixels
from tests.labelling.support import CLIP, THROWS, Page, first_throw, save_photo
from tests.table.support import reading


def gather(dataset, *arguments):
    result = knuckle("label", dataset.folder, *arguments, "--add-only", "--json", "--threads", 1)
    return result, json.loads(result.stdout), list(DataSet.open(dataset.folder))


def values(pictures):
    return sorted(sorted(label.value for label in picture.labels) for picture in pictures)


def test_photos_come_with_proposals_once_each_and_a_bad_file_is_named(dataset, tmp_path):
    for name in "a.png", "deeper/same.bmp":
        save_photo(tmp_path / "photos" / name, first_throw()[0])
    (tmp_path / "photos/cut.jpg").write_bytes(b"\xff\xd8")
    result, row, [picture] = gather(dataset, tmp_path / "photos")
    assert (result.exit_code, row) == (1, {"added": 1, "duplicates": 1, "pictures": 1, "waiting": 1})
    assert "cut.jpg" in result.stderr
    assert values([picture]) == THROWS[:1]
    assert not any(label.confirmed for label in picture.labels)


def test_a_video_gives_a_picture_a_throw_all_in_one_group(dataset):
    _, _, pictures = gather(dataset, CLIP)
    assert values(pictures) == sorted(THROWS)
    assert len({picture.group for picture in pictures} - {""}) == 1


def test_a_new_kind_gets_boxes_without_values(dataset, tmp_path):
    bgr, seen = first_throw()
    _, _, [picture] = gather(dataset, save_photo(tmp_path / "a.png", bgr), "--pieces", "Runes")
    assert {(label.kind, label.value) for label in picture.labels} == {("runes", None)}
    for piece in seen.pieces:
        assert min(np.abs(np.subtract(label.box, piece.box)).max() for label in picture.labels) < 8


def test_another_kind_proposes_again_for_what_is_not_confirmed(dataset, tmp_path):
    photos = [save_photo(tmp_path / f"{turns}.png", np.rot90(first_throw()[0], turns).copy()) for turns in (0, 2)]
    _, _, (first, _) = gather(dataset, *photos, "--pieces", "runes")
    dataset.save(kept := replace(first, labels=(), confirmed=True))
    _, _, pictures = gather(dataset, "--pieces", "d6")
    assert (kept in pictures, values(pictures)) == (True, [[], THROWS[0]])


def test_a_discarded_photo_stays_out(dataset, tmp_path):
    _, _, [picture] = gather(dataset, photo := save_photo(tmp_path / "a.png", pixels(1)))
    dataset.remove(picture)
    assert gather(dataset, photo)[2] == []


def test_what_players_settled_is_confirmed_unless_it_is_unclear_which_piece_was_which(dataset, tmp_path):
    with closing(Store(tmp_path)) as store:
        table = Table(store)
        table.start("free", ["Ann"], {})
        for seed, (seen, answer) in enumerate([((1, 1), None), ((2, [5, 6]), "2 6"), (([3, 2], [5, 6]), "6 4")]):
            table.see(reading(*seen), pictures_of(pixels(seed, (480, 240)), reading(*seen)))
            if answer:
                table.move(answer)
    _, _, pictures = gather(dataset, "--from-table", "--data", tmp_path)
    assert sorted((values([each])[0], each.confirmed) for each in pictures) == [(["2", "6"], True), (["4", "6"], False)]
    assert gather(dataset, "--from-table", "--data", tmp_path)[1]["duplicates"] == 2


class UnhurriedCamera:
    """Fails once, and then gives the clip's first seconds without dropping a frame, however slow the machine."""

    name = "clip"

    def __enter__(self):
        self.video, self.failed = Video(CLIP, threads=1), False
        self.frames = iter(self.video)

    def __exit__(self, *error):
        self.video.__exit__(*error)

    def read(self):
        if not self.failed:
            self.failed = True
            raise CameraError("the cable is loose")
        if (frame := next(self.frames)).time_s > first_throw()[1].time_s + 0.2:
            raise VideoEnded("the clip is over")
        return frame


def test_a_live_camera_adds_each_throw_and_outlives_a_fault(dataset):
    live = Live(UnhurriedCamera(), Page(dataset).assistant)
    live.run(threading.Event())
    assert values(DataSet.open(dataset.folder)) == THROWS[:1]
    assert live.trouble == "the clip is over"
    assert dataset.get(live.snap()).source == "camera"


@pytest.mark.parametrize("options", [("--pieces", "../x"), ("--pieces", "d6,runes"), ("--add-only", "--camera", "0")])
def test_wrong_usage_makes_no_set(tmp_path, options):
    assert knuckle("label", tmp_path / "set", *options).exit_code == 2
    assert not (tmp_path / "set").exists()


def test_a_port_in_use_is_found_out_before_any_work(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = knuckle("label", tmp_path / "set", CLIP, "--port", taken.getsockname()[1])
    assert (result.exit_code, "--port" in result.stderr, (tmp_path / "set").exists()) == (1, True, False)
