import pytest

from knuckle_rules import IllegalMove
from tests.rules.table import play, played, scores, to_play, winners

VENUS, NOTHING = "6 4 3 1", "3 3 4 4"


@pytest.mark.parametrize(
    ("throw", "options", "expected"),
    [
        (NOTHING, {}, [-1, -1]),
        ("6 6 3 1", {}, [-2, -2]),
        ("6 6 6 6", {}, [-3, -3]),
        ("3 3 3 3", {}, [-3, -3]),
        ("1 1 1 1", {}, [-4, -4]),
        (VENUS, {}, [1, -1]),
        ("1 1 6 3", {"dog_tax": True}, [-4, -2]),
        ("1 1 1 1", {"dog_tax": True}, [-4, -4]),
        (VENUS, {"dog_tax": True}, [1, -1]),
        ("6 6 6 6", {"face": "down"}, [-4, -4]),
        ("1 3 3 3", {"one": "flat"}, [-2, -2]),
        ("1 1 1 1", {"face": "down", "one": "flat"}, [-4, -4]),
        ("1 2 3 4", {"pieces": "d4"}, [1, -1]),
    ],
)
def test_what_a_throw_costs(throw, options, expected):
    assert scores(played("tali", throw, **options)) == expected


def test_venus_takes_the_pot_and_the_next_player_opens_the_next():
    game = played("tali", "6 3 3 3", "Ann,Bob,Cy", pots=2)
    assert game.play(VENUS).lines[0] == "Venus! Bob takes 6"
    assert (to_play(game), game.state()["pot"]) == ("Cy", 3)
    game.play(VENUS)
    assert (winners(game), scores(game)) == (["Bob"], [-3, 3, 0])


def test_rounds_run_on_through_pots_and_nobody_antes_after_the_last():
    game = played("tali", f"{VENUS} / {NOTHING} / {NOTHING} / {VENUS}", rounds=2)
    assert (winners(game), game.state()["pot"]) == (["Ann", "Bob"], 0)


def test_a_rethrow_costs_one_and_voids_the_throw():
    game = played("tali", "1 1 1 1", rethrow=True)
    with pytest.raises(IllegalMove, match="hold or rethrow"):
        game.play(NOTHING)
    play(game, "rethrow / 6 3 3 3 / hold")
    assert (scores(game), to_play(game)) == ([-3, -2], "Bob")
    game.play(VENUS)
    assert winners(game) == ["Bob"]


@pytest.mark.parametrize(("pieces", "throw"), [("tessera", "6 blank 1 blank"), ("d6", "6 2 1 5")])
def test_blanks_have_no_effect_and_are_thrown_again(pieces, throw):
    game = played("tali", throw, pieces=pieces, dog_tax=True)
    assert (scores(game), to_play(game), game.expects().kept) == ([-1, -1], "Ann", (6, 1))


def test_a_leavers_coins_stay_in_the_pot_and_a_joiner_antes():
    game = played("tali", f"leave Cy / 6 3 3 3 / join Di / {VENUS}", "Ann,Bob,Cy")
    assert scores(game) == [-2, 4, -1, -1]


def test_a_player_who_comes_back_antes_once_to_each_pot():
    game = played("tali", "leave Cy / join Cy", "Ann,Bob,Cy", pots=2)
    assert scores(game) == [-1, -1, -1]
    play(game, f"leave Cy / {VENUS} / join Cy")
    assert scores(game) == [1, -2, -2]


def test_there_is_advice_whenever_a_throw_waits():
    assert played("tali", rethrow=True).advice() is None
    assert played("tali", NOTHING, rethrow=True).advice().move == "rethrow"
