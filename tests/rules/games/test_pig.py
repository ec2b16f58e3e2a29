import pytest

from knuckle_rules import IllegalMove
from tests.rules.table import play, played, scores, to_play, winners

QUICK = {"roll_off": False, "entry": 0, "target": 10}


def test_a_1_loses_the_turns_points_but_not_the_score():
    game = played("simple-pig", "5 / hold / 1 / 6 / 1")
    assert (scores(game), to_play(game)) == ([5, 0], "Bob")


def test_a_turn_has_at_least_one_throw():
    with pytest.raises(IllegalMove, match="not thrown yet"):
        played("simple-pig", "hold")


def test_points_count_toward_the_target_only_once_banked():
    game = played("simple-pig", "6 / 6", target=10)
    assert winners(game) is None
    game.play("hold")
    assert (winners(game), to_play(game)) == (["Ann"], None)


def test_the_roll_off_scores_nothing_and_those_tied_throw_again():
    game = played("pig", "2 / 5 / 5", "Ann,Bob,Cy")
    assert to_play(game) == "Bob"
    play(game, "1 / 3")
    assert (to_play(game), scores(game), game.state()["turn_points"]) == ("Cy", [0, 0, 0], 0)


def test_each_round_begins_with_the_winner_of_the_roll_off():
    game = played("pig", "1 / 6 / 6 / 6 / hold", entry=0, target=10)
    assert (winners(game), to_play(game)) == (None, "Ann")
    game.play("1")
    assert winners(game) == ["Bob"]


def test_the_first_hold_needs_the_entry_and_once_in_a_player_stays_in():
    game = played("two-dice-pig", "6 5", roll_off=False)
    with pytest.raises(IllegalMove, match="needs 20"):
        game.play("hold")
    play(game, "4 5 / hold / 1 2 / 1 1 / 1 2 / 2 3 / hold")
    assert scores(game) == [5, 0]


def test_only_those_who_reached_the_target_play_off_and_scores_carry_over():
    game = played("pig", "6 / 6 / hold / 1 / 5 / 5 / hold", "Ann,Bob,Cy", **QUICK)
    play(game, "1")
    assert to_play(game) == "Cy"
    play(game, "2 / hold")
    assert (winners(game), to_play(game)) == (None, "Ann")
    play(game, "1 / 2 / hold")
    assert (winners(game), scores(game)) == (["Cy"], [12, 0, 14])


def test_a_play_off_is_won_by_one_of_its_players_whatever_the_others_have():
    game = played("two-dice-pig", "6 5 / hold / 6 5 / hold / 4 5 / hold / 1 1 / 1 1", "Ann,Bob,Cy", **QUICK)
    play(game, "2 3 / hold / 1 2")
    assert (winners(game), scores(game)) == (["Ann"], [5, 0, 9])


def test_two_dice_count_a_double_twice_and_snake_eyes_lose_everything():
    game = played("two-dice-pig", "4 4 / hold / 6 6 / 1 6", roll_off=False, entry=0)
    assert scores(game) == [16, 0]
    assert game.play("1 1").lines == ("Snake eyes! Ann goes back to 0",)
    assert scores(game) == [0, 0]


def test_rounds_override_the_target_and_a_tie_is_shared():
    game = played("pig-rounds", "6 / hold / 1 / 1 / 6 / hold", rounds=2, target=5)
    assert winners(game) == ["Ann", "Bob"]
