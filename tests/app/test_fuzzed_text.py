"""Our parsers of moves, decisions and profiles take any bytes: each gives a result or its own one-line error.

The examples are the same in every run. For a longer search: KNUCKLE_FUZZ=5000 scripts/test -k fuzzed
"""

import os
from contextlib import suppress
from io import BytesIO

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from knuckle.scoring.decisions import load_decisions
from knuckle.scoring.scorekeeper import Scorekeeper
from knuckle_calibration import CalibrationError, Follower, load_profile, save_profile
from knuckle_rules import RulesError, new_game
from knuckle_rules.textfile import numbered_lines, read_stream
from tests.calibration.test_profile import TEXT as PROFILE

fuzzing = settings(
    max_examples=int(os.environ.get("KNUCKLE_FUZZ", "150")),
    derandomize="KNUCKLE_FUZZ" not in os.environ,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

MOVES = {
    "two-dice-pig": '3 4\n2 2\n5 6\nhold\ncorrect 2 1 1\ninsert 1 skip\nundo\njoin Cy\nleave "Mary Jo"\ndelete 3\n',
    "pass-the-pigs": "razorback side-dot\nLeaning Jowler, trotter # lucky\nhold\noinker\nsnouter snouter piggyback\n",
    "craps": 'bet Ann pass 10\n3 3\nbet "Mary Jo" place 6 12\nbet Ann odds 6 5\n4 2\n',
    "shut-the-box": "4 5\ncover 9\n1 2\ncover 1 2\n",
    "poker-dice": "a k q j 10\nkeep a k\na k 9 9 9\nhold\n",
    "free": "1 2 3\n20 a trotter\ntouching\n",
}
DECISIONS = '12.5 hold\n1:02:03,5\tskip\n# later\n"7s";leave Ann\n.5 correct 1 3 4\n9 undo\n'
SIGNS = [
    *"\n\r\t\0 ,;:=#.-+ex\"'“”0179²٣\u017f\u0130\ufeff\u2028\x85",
    "1e99",
    "1e-99",
    "nan",
    "inf",
    "9" * 20,
    "9" * 5000,
    "0x0",
]
ENCODINGS = "utf-8", "utf-8", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"


@st.composite
def mangled(draw, text):
    """A good file after a few slips, saved in some encoding, and sometimes damaged afterwards."""
    scraps = st.sampled_from(SIGNS) | st.sampled_from(text.split()) | st.text(max_size=3) | st.integers(0, 999).map(str)
    for _ in range(draw(st.integers(1, 4))):
        place = draw(st.integers(0, len(text)))
        text = text[:place] + draw(scraps) + text[place + draw(st.integers(0, 6)) :]
    data = text.encode(draw(st.sampled_from(ENCODINGS)), "replace")
    if draw(st.integers(0, 9)) == 9:
        data = data[: draw(st.integers(0, len(data)))] + draw(st.binary(max_size=4))
    return data


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "typed.txt"


def check_message(error):
    assert str(error).isprintable()
    assert len(str(error)) < 700


@fuzzing
@given(data=st.data(), name=st.sampled_from([*MOVES]))
def test_moves_are_played_or_refused_and_what_was_played_reads_back_the_same(data, name):
    game, again = (new_game(name, ["Ann", "Mary Jo"]) for _ in range(2))
    lines = []
    with suppress(RulesError):
        lines = list(numbered_lines(read_stream(BytesIO(data.draw(mangled(MOVES[name]))), "moves")))
    for _, line in lines:
        try:
            game.play(line)
        except RulesError as error:
            check_message(error)
        else:
            again.play(again.normalize(line))
    assert again.state() == game.state()


@fuzzing
@given(data=mangled(DECISIONS))
def test_decisions_are_played_or_refused_by_file_name(path, data):
    path.write_bytes(data)
    game = new_game("two-dice-pig", ["Ann", "Bob"])
    try:
        decisions = load_decisions(path, game)
    except RulesError as error:
        check_message(error)
        assert path.name in str(error)
    else:
        assert all(0 <= decision.time_s < float("inf") for decision in decisions)
        Scorekeeper(game, decisions=decisions).finish()


@fuzzing
@given(data=mangled(PROFILE))
def test_a_profile_is_refused_or_can_be_used_and_saved_again(path, data):
    check_profile(path, data)


def check_profile(path, data):
    path.write_bytes(data)
    try:
        profile = load_profile(path)
    except CalibrationError as error:
        check_message(error)
        return
    Follower(profile).update(np.random.default_rng(0).integers(256, size=(90, 160), dtype=np.uint8), 0)
    assert np.isfinite(profile.distance_mm((0, 0), profile.size_wh) or 0)
    save_profile(profile, path)
    saved = load_profile(path)
    assert (saved.size_wh, saved.tray, saved.bank, saved.view) == (
        profile.size_wh,
        profile.tray,
        profile.bank,
        profile.view,
    )


def test_a_long_run_of_carriage_returns_does_not_hang_the_reader():
    assert list(numbered_lines("\r" * 300_000 + "hold\r\r\nskip")) == [(300_001, "hold"), (300_002, "skip")]


@pytest.mark.parametrize("view_wh", [(1, 1), (999, 1), (3, 900)])
@pytest.mark.parametrize(("size", "tray"), [("1x1", "0,0 1,0 1,1"), ("1280x720", "-1280,-720 2560,-720 2560,1440")])
def test_a_profile_at_the_edge_of_what_is_allowed_can_be_followed(path, view_wh, size, tray):
    levels = np.random.default_rng(0).bytes(view_wh[0] * view_wh[1]).hex()
    check_profile(path, "version=1\npicture={}\ntray={}\nview={}x{} {}".format(size, tray, *view_wh, levels).encode())
    assert load_profile(path).view.size_wh == view_wh
