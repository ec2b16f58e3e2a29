"""Finding throws: rendered clips, scripted so that the truth is known."""

import math
from functools import cache

import cv2
import numpy as np
import pytest

from knuckle_calibration import Profile
from knuckle_training.randomness import Rng
from knuckle_training.render.generators.pairs import pair_layout
from knuckle_vision.media.frames import Frame
from knuckle_vision.motion.watcher import Watcher
from knuckle_vision.still.reader import Reader
from tests.training.staging import DIE_MM, UNSEEN, Piece, film, photo

FPS = 15
LATEST_S = 0.6  # after the pieces stop
reader = cache(lambda kind: Reader(kind, threads=1))


def throws(frames, kind="d6", **options):
    watcher = Watcher(reader(kind), **options)
    return [reading for _, reading in watcher.watch(Frame(*frame) for frame in frames) if reading]


def assert_each_rest_is_read_once(made, frames=None, kind="d6"):
    found = throws(made.frames(FPS) if frames is None else frames, kind)
    assert [sorted(reading.values) for reading in found] == [sorted(rest.values) for rest in made.rests]
    assert all(-0.3 < reading.time_s - rest.time_s < LATEST_S for reading, rest in zip(found, made.rests, strict=True))
    assert {reading.status for reading in found} == {"ok"}


def thrown(wait_s=0.6, **options):
    made = film(**options)
    made.wait(0.2)
    made.throw()
    made.wait(wait_s)
    return made


@cache
def one_throw():
    """A throw at 60 frames a second, followed by a long rest."""
    made = thrown(wait_s=3.5)
    return made, list(made.frames(60))


def test_a_quick_hand_does_not_hide_a_throw():
    made = thrown(wait_s=0.1)
    made.collect()
    assert_each_rest_is_read_once(made)


def test_pieces_that_are_taken_while_a_missing_one_is_awaited_raise_a_question():
    made = film()
    made.wait(0.6)
    made.throw()
    made.wait(0.1)
    made.collect()
    made.wait(1.5)
    found = throws(made.frames(FPS), count=len(made.rests[0].values) + 1)
    assert [reading.reason for reading in found] == ["wrong-count"]


def _moved(bgr, right, down, turn_deg=0.0):
    matrix = cv2.getRotationMatrix2D((240, 200), turn_deg, 1) + np.array([[0, 0, right], [0, 0, down]])
    return cv2.warpAffine(bgr, matrix, bgr.shape[1::-1], borderMode=cv2.BORDER_REFLECT)


def _lit(bgr, gain):
    return np.clip(bgr * np.asarray(gain, np.float32)[..., None], 0, 255).astype(np.uint8)


def _passer_by(bgr, seconds):
    return cv2.ellipse(bgr.copy(), (10, round(seconds * 150)), (30, 70), 0, 0, 360, (120, 60, 40), -1)


ROWS, COLUMNS = np.ogrid[:400, :480]
DISTURBANCES = {
    "drift": lambda bgr, s: _moved(bgr, 9 * math.sin(s * 3), 7 * math.sin(s * 2), 2 * math.sin(s)),
    "pan": lambda bgr, s: _moved(bgr, 18 * s, 0),
    "jolt": lambda bgr, s: _moved(bgr, 22, -14) if s > 0.5 else bgr,
    "exposure": lambda bgr, s: _lit(bgr, (1, 1.25, 0.75)[int(s * 2) % 3]),
    "focus": lambda bgr, s: cv2.GaussianBlur(bgr, (0, 0), 0.3 + 3 * math.sin(s * 2.5) ** 2),
    "bands": lambda bgr, s: _lit(bgr, 1 + 0.15 * np.sin(ROWS / 14 + s * 9)),
    "shadow": lambda bgr, s: _lit(bgr, 1 - 0.5 / (1 + ((COLUMNS - s * 220) / 70) ** 6)),
    "passer-by": _passer_by,
}


@pytest.mark.parametrize("name", DISTURBANCES)
def test_a_disturbance_over_resting_dice_is_no_throw(name):
    made, frames = one_throw()
    start_s = made.rests[0].time_s + LATEST_S
    frames = ((at, DISTURBANCES[name](bgr, at - start_s) if at > start_s else bgr) for at, bgr in frames[::4])
    assert_each_rest_is_read_once(made, frames)


@pytest.mark.parametrize("steps", [[1], [2], [4], [6], [1, 5, 2, 7, 3]], ids=["60", "30", "15", "10", "varying"])
def test_the_frame_rate_does_not_matter(steps):
    made, frames = one_throw()
    kept = np.cumsum(np.resize(steps, len(frames)))
    assert_each_rest_is_read_once(made, [frames[index] for index in kept[kept < len(frames)]])


def test_repeated_frames_mid_roll_are_no_rest():
    made, frames = one_throw()
    assert_each_rest_is_read_once(made, [(frames[index][0], frames[index // 12 * 12][1]) for index in range(0, 200, 6)])


@pytest.mark.parametrize(
    ("kind", "value", "motion"),
    [
        ("d6", 5, lambda s: {"heading": 7 * s}),
        ("d6", 1, lambda s: {"heading": 7 * s}),
        ("pig", "razorback", lambda s: {"lean_deg": 25 * math.sin(s * 14), "heading": math.pi / 2}),
    ],
    ids=["a 5 spins flat", "a 1 spins flat", "a pig rocks"],
)
def test_a_piece_that_moves_on_the_spot_is_read_once_it_stops(kind, value, motion):
    piece, moving_s = Piece(kind), 1.12
    pictures = cache(lambda at: photo([piece.at(value, **motion(at))] if at else [], size_wh=(400, 300)))
    found = throws(((at, pictures(min(at, moving_s))) for at in np.arange(0, 2, 1 / FPS)), kind)
    assert [reading.values for reading in found] == [[value]]
    assert found[0].time_s > moving_s


def test_dice_held_still_in_a_hand_are_no_throw():
    made = film()
    made.wait(0.2)
    made.hold_in_view(1.0)
    made.wait(0.3)
    assert throws(made.frames(FPS)) == []


def test_pigs_set_down_together_are_never_a_sure_oinker():
    made = film("pig")
    made.wait(0.2)
    made.set_down(pair_layout(Rng(UNSEEN), 0.0, "touching"))
    made.wait(1.0)
    assert [(reading.status, reading.reason) for reading in throws(made.frames(FPS), "pig")] in (
        [],
        [("unsure", "placed")],
    )


def test_lifting_a_cup_is_one_throw():
    made = film(count=3)
    made.wait(0.2)
    made.lift_cup()
    made.wait(0.8)
    assert [sorted(reading.values) for reading in throws(made.frames(FPS))] == [sorted(made.rests[0].values)]


def test_picking_pieces_up_one_at_a_time_is_no_throw():
    made = thrown(count=3)
    for index in range(3):
        made.collect([index])
        made.wait(0.6)
    assert_each_rest_is_read_once(made)


def test_the_same_faces_twice_are_two_throws_with_no_empty_tray_between():
    made = thrown(count=3)
    first_s = made.length_s
    made.collect()
    made.throw(made.rests[0].values)
    made.wait(0.6)
    rolling_s = first_s + 1.2
    found = throws(frame for frame in made.frames(FPS) if not first_s < frame[0] < rolling_s)
    assert [sorted(reading.values) for reading in found] == [sorted(made.rests[0].values)] * 2
    assert found[1].reason in (None, "moved")  # no tumbling shows


def test_kept_dice_are_listed_with_the_rethrown_ones():
    made = thrown(count=4)
    made.collect([0, 1])
    made.throw()
    made.wait(0.6)
    assert_each_rest_is_read_once(made)


def test_a_video_may_start_or_end_on_a_rest():
    made, frames = one_throw()
    rest = made.rests[0]
    for part in ([f for f in frames if f[0] > rest.time_s + 1], [f for f in frames if f[0] < rest.time_s + 0.12]):
        assert [sorted(reading.values) for reading in throws(part[::2])] == [sorted(rest.values)]


def test_pieces_that_lie_at_a_live_table_from_the_start_are_no_throw():
    made, frames = one_throw()
    assert throws([frame for frame in frames if frame[0] > made.rests[0].time_s + 1], live=True) == []


def test_no_model_runs_while_nothing_moves():
    made, frames = one_throw()
    watcher = Watcher(reader("d6"))
    looks = [watcher.looks for _ in watcher.watch(Frame(*frame) for frame in frames[::2])]
    assert looks[-1] == looks[round((made.rests[0].time_s + LATEST_S) * 30)] > 3


def test_pieces_outside_the_tray_are_ignored():
    die, inside = Piece(), Profile((640, 480), ((0, 0), (320, 0), (320, 480), (0, 480)))
    bgr = photo([die.at(2, x=-2 * DIE_MM), die.at(6, x=2 * DIE_MM)])
    watched = Watcher(reader("d6")).watch([Frame(0, bgr), Frame(1, bgr)], lambda _: inside)
    assert [reading.values for _, reading in watched if reading] == [[2]]
