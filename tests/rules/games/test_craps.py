import pytest

from knuckle_rules import IllegalMove
from tests.rules.table import played, scores, to_play


@pytest.mark.parametrize(
    ("moves", "won"),
    [
        ("bet Ann pass 5 / 5 6", 5),
        ("bet Ann pass 5 / 6 6", -5),
        ("bet Ann pass 5 / bet Ann pass 5 / 2 2 / 5 6 / 1 1 / 1 3", 10),
        ("bet Ann pass 5 / 2 2", 0),
        ("bet Ann pass 5 / 2 2 / 3 4", -5),
        ("bet Ann dont-pass 5 / 1 2", 5),
        ("bet Ann dont-pass 5 / 6 6 / 3 4", 0),
        ("bet Ann dont-pass 5 / 3 4", -5),
        ("bet Ann dont-pass 5 / 2 2 / 3 4", 5),
        ("bet Ann pass 5 / 2 2 / bet Ann odds 4 10 / 2 2", 25),
        ("bet Ann pass 5 / 2 3 / bet Ann odds 5 5 / 2 3", 12),
        ("bet Ann pass 5 / 3 3 / bet Ann odds 6 10 / 3 4", -15),
        ("bet Ann dont-pass 5 / 3 3 / bet Ann odds 6 13 / 3 4", 15),
        ("2 2 / bet Ann come 5 / 3 4", 5),
        ("2 2 / bet Ann come 5 / 4 5 / 2 2 / bet Ann odds 9 4 / 4 5", 11),
        ("2 2 / bet Ann come 5 / 2 2 / bet Ann odds 4 4 / 3 4", -9),
        ("2 2 / bet Ann come 5 / 4 5 / bet Ann come 3 / 4 5 / 4 5", 8),
        ("2 2 / bet Ann dont-come 5 / 5 5 / bet Ann odds 10 8 / 3 4", 9),
        ("2 2 / bet Ann dont-come 5 / 6 6", 0),
        ("2 2 / bet Ann place 6 6 / 3 3 / 3 3 / 3 4 / 2 2 / 3 3", 8),
        ("bet Ann place 10 5 / 3 4 / 5 5 / 5 5", 9),
        ("2 2 / bet Ann place 9 4 / 4 5", 5),
    ],
)
def test_what_a_bet_pays(moves, won):
    assert scores(played("craps", moves)) == [won, 0]


def test_the_dice_pass_only_on_a_seven_out():
    assert to_play(played("craps", "1 1 / 3 4 / 2 2 / 2 2 / 3 3")) == "Ann"
    assert to_play(played("craps", "2 2 / 3 4")) == "Bob"


@pytest.mark.parametrize(
    ("moves", "why"),
    [
        ("2 2 / bet Ann pass 5", "on the come-out"),
        ("bet Ann come 5", "once there is a point"),
        ("bet Bob pass 5 / 2 2 / bet Ann odds 4 5", "no line or come bet"),
        ("bet Ann place 7 5", "4, 5, 6, 8, 9 and 10"),
        ("bet Ann pass 0", "from 1 to"),
        ("bet Cy pass 5", "Nobody is called"),
    ],
)
def test_a_bet_out_of_place_is_refused(moves, why):
    with pytest.raises(IllegalMove, match=why):
        played("craps", moves)


def test_a_leavers_bet_rides_and_the_game_goes_on_for_one():
    game = played("craps", "bet Ann pass 5 / 2 2 / leave Ann / 2 2")
    assert (scores(game), to_play(game)) == ([5, 0], "Bob")


@pytest.mark.parametrize(("come_out", "working", "off"), [("4 5", 11, 5), ("3 4", -9, -5)])
def test_come_odds_may_be_off_on_the_come_out(come_out, working, off):
    moves = f"2 2 / bet Ann come 5 / 4 5 / bet Ann odds 9 4 / 2 2 / {come_out}"
    assert scores(played("craps", moves)) == [working, 0]
    game = played("craps", moves, come_odds_work=False)
    assert (scores(game), len(game.panels())) == ([off, 0], 1)
    assert "returned" in game.history[-1].lines[-1]


def test_other_odds_always_work():
    assert scores(played("craps", "2 2 / bet Ann come 5 / 4 5 / bet Ann odds 9 4 / 4 5", come_odds_work=False))[0] == 11
    laid = "2 2 / bet Ann dont-come 5 / 5 5 / bet Ann odds 10 8 / 2 2 / 3 4"
    assert scores(played("craps", laid, come_odds_work=False))[0] == 9


def test_a_place_bet_can_be_taken_down():
    assert scores(played("craps", "2 2 / bet Ann place 6 6 / bet Bob place 6 6 / take Ann place 6 / 3 4")) == [0, -6]
    with pytest.raises(IllegalMove, match="no place bet on 8"):
        played("craps", "bet Ann place 6 6 / take Ann place 8")
