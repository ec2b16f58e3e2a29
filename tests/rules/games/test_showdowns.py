import pytest

from knuckle_rules import IllegalMove
from tests.rules.table import play, played, scores, to_play, winners


def test_only_those_tied_for_highest_throw_again():
    game = played("highest-throw", "5 5 / 4 5 / 4 6", "Ann,Bob,Cy")
    play(game, "1 1 / 1 2")
    assert (winners(game), scores(game)) == (["Cy"], [2, 9, 3])


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("9 9 9 9 9", "a a a a k"),
        ("9 9 9 10 10", "10 j q k a"),
        ("10 j q k a", "9 10 j q k"),
        ("9 10 j q k", "a a a k q"),
        ("k k k 9 9", "q q q a a"),
        ("a a 9 9 10", "k k q q a"),
        ("k k q q a", "k k q q j"),
        ("9 9 10 j q", "9 j q k a"),
    ],
)
def test_poker_hands_rank_by_kind_then_set_then_the_other_dice(better, worse):
    assert winners(played("poker-dice", f"{worse} / hold / {better} / hold")) == ["Bob"]


def test_on_ordinary_dice_1_is_the_ace():
    game = played("poker-dice", "1 2 3 4 5 / hold / 1 6 5 4 3 / hold", pieces="d6")
    assert scores(game) == [0, 4]
    assert winners(played("poker-dice", "1 1 2 3 4 / hold / 6 6 5 4 3 / hold", pieces="d6")) == ["Ann"]


def test_the_third_throw_ends_the_turn_and_an_exact_tie_plays_again():
    game = played("poker-dice", "9 9 j q k / 9 9 9 q k / 9 9 9 a a / a 9 a 9 9 / hold")
    assert (scores(game), winners(game), to_play(game)) == ([5, 5], None, "Ann")


def test_the_last_player_keeps_what_gives_the_best_chance_of_beating_the_lead():
    # Only a fifth ace beats five kings, and there are two throws for it.
    advice = played("poker-dice", "k k k k k / hold / a a a a 9").advice()
    assert (advice.keep, advice.caveat) == (("a",) * 4, None)
    assert advice.win_chance == pytest.approx(11 / 36)


def test_a_hand_that_has_won_is_held():
    advice = played("poker-dice", "9 9 j q k / hold / a a 9 10 j").advice()
    assert (advice.move, advice.win_chance) == ("hold", 1)


@pytest.mark.parametrize("players", ["Ann", "Ann,Bob,Cy"])
def test_advice_for_other_than_two_players_says_what_it_assumes(players):
    assert played("poker-dice", "a a k 10 9", players).advice().caveat


def test_a_lower_die_is_never_set_aside_before_a_higher():
    assert played("ship-captain-crew", "5 4 3 2 1").expects().kept == ()
    assert played("ship-captain-crew", "6 4 3 2 1").expects().kept == (6,)
    assert played("ship-captain-crew", "6 4 3 2 1 / 6 5 4 4 1").expects().kept == (6, 5, 4)


def test_the_new_cargo_stands_and_without_a_crew_the_score_is_0():
    game = played("ship-captain-crew", "6 5 4 6 6 / 6 5 4 2 2 / 6 5 4 1 2 / 6 5 1 1 1 / 6 5 6 6 6 / 6 5 3 3 3")
    assert (scores(game), winners(game)) == ([3, 0], ["Ann"])


@pytest.mark.parametrize(("move", "why"), [("hold", "no cargo"), ("6 4 4 3 3", r"the captain \(5\)")])
def test_a_hold_without_a_crew_or_a_throw_without_the_kept_dice_is_illegal(move, why):
    with pytest.raises(IllegalMove, match=why):
        played("ship-captain-crew", f"6 5 1 1 1 / {move}")


def test_a_lone_player_throws_a_below_average_cargo_again():
    assert played("ship-captain-crew", "6 5 4 1 1 / 6 5 4 3 3", "Ann").advice().keep == (4, 5, 6)
    assert played("ship-captain-crew", "6 5 4 1 1 / 6 5 4 4 4", "Ann").advice().move == "hold"


def test_the_chance_of_beating_a_cargo_counts_a_tie_as_a_new_game():
    game = played("ship-captain-crew", "6 5 4 5 6 / hold / 6 5 4 1 1 / 6 5 4 1 1")
    second_wins = 1 - game.odds().to_dict()["first_player_wins"]
    assert game.advice().win_chance == pytest.approx(1 / 36 + 2 / 36 * second_wins)


def test_the_state_says_whose_scores_compare_after_a_play_off():
    game = played("poker-dice", "a a a a k / hold / a a a a k / hold / k k k 9 9", "Ann,Bob,Cy")
    assert "play_off" not in game.state()
    play(game, "hold / a a 9 10 j / hold / k k 9 10 j / hold")
    assert (winners(game), scores(game), game.state()["play_off"]) == (["Ann"], [1, 1, 5], ["Ann", "Bob"])
