import pytest

from knuckle_rules import IllegalMove
from tests.rules.table import play, played, scores, to_play, winners

ANN_HAS_40 = "snouter snouter / hold"


def calling(moves, **options):
    return played("pass-the-pigs", f"{ANN_HAS_40} / {moves}", hog_call=True, **options)


@pytest.mark.parametrize(
    ("throw", "call", "points"),
    [
        ("side-dot side-dot", "Sider", 1),
        ("side-plain side-plain", "Sider", 1),
        ("razorback side-dot", "Razorback", 5),
        ("side-plain leaning-jowler", "Leaning Jowler", 15),
        ("trotter razorback", "Razorback and Trotter", 10),
        ("snouter leaning-jowler", "Leaning Jowler and Snouter", 25),
        ("trotter trotter", "Double Trotter", 20),
        ("snouter snouter", "Double Snouter", 40),
        ("leaning-jowler leaning-jowler", "Double Leaning Jowler", 60),
    ],
)
def test_each_throw_is_called_and_scored(throw, call, points):
    game = played("pass-the-pigs")
    assert game.play(throw).lines[0].startswith(f"{call}, {points}.")
    assert game.state()["turn_points"] == points


@pytest.mark.parametrize(
    ("bust", "left"), [("side-plain side-dot", 40), ("touching", 0), ("snouter snouter touching", 0)]
)
def test_a_pig_out_loses_the_turn_and_an_oinker_the_score(bust, left):
    game = played("pass-the-pigs", f"{ANN_HAS_40} / skip / trotter trotter / {bust}")
    assert (scores(game), to_play(game)) == ([left, 0], "Bob")


def test_a_piggyback_puts_a_player_out_for_good_and_the_last_one_in_wins():
    game = played("pass-the-pigs", "piggyback", "Ann,Bob,Cy")
    with pytest.raises(IllegalMove, match="is out"):
        game.play("join Ann")
    game.play("piggyback")
    assert winners(game) == ["Cy"]
    assert winners(played("pass-the-pigs", "piggyback", "Ann")) == []


def test_a_right_call_wins_twice_the_throw_and_no_score_goes_below_0():
    game = calling("call Ann trotter razorback / razorback trotter")
    assert (scores(game), game.state()["turn_points"]) == ([60, 0], 10)


def test_a_wrong_call_pays_the_thrower():
    assert scores(calling("call Ann trotter / trotter trotter")) == [0, 40]


def test_a_bust_voids_the_call():
    assert scores(calling("call Ann sider / side-dot side-plain / side-dot side-dot")) == [40, 0]


@pytest.mark.parametrize(
    ("moves", "why"),
    [
        ("trotter trotter / call Ann sider / hold", "must throw"),
        ("call Ann sider / call Ann trotter", "already called"),
        ("call Bob sider", "only another player"),
        ("skip / call Bob sider", "needs 20"),
    ],
)
def test_who_may_call_and_when(moves, why):
    with pytest.raises(IllegalMove, match=why):
        calling(moves)


def test_calls_are_off_unless_asked_for():
    with pytest.raises(IllegalMove, match="hog-call=true"):
        played("pass-the-pigs", f"{ANN_HAS_40} / call Ann sider")


def test_a_target_reached_by_a_call_counts_when_that_players_next_turn_ends():
    game = calling("call Ann snouter / snouter side-dot / hold", target=50)
    assert (scores(game), winners(game)) == ([60, 10], None)
    play(game, "side-dot side-plain")
    assert winners(game) == ["Ann"]
