import pytest

from knuckle_rules import IllegalMove
from tests.rules.table import play, played, scores, to_play, winners

TAKES_75 = "1 1 / cover 2 / 1 1"
TAKES_65 = "6 6 / cover 12 / skip"
SHUTS_2_3 = "2 3 / cover 3 2"


def test_the_open_tiles_are_the_penalty_and_the_box_reopens():
    game = played("shut-the-box", TAKES_75, limit=100)
    assert (scores(game), to_play(game)) == ([75, 0], "Bob")
    assert all(tile.active for tile in game.panels()[0].items)


@pytest.mark.parametrize("moves", ["cover 7", "3 3 / cover 3 3", "3 3 / cover 5", "3 3 / cover 1 5", "3 3 / 3 3"])
def test_a_throw_is_covered_by_different_open_tiles_that_add_up(moves):
    with pytest.raises(IllegalMove):
        played("shut-the-box", moves)


def test_shutting_the_box_costs_nothing():
    game = played("shut-the-box", SHUTS_2_3, tiles="2-3")
    assert (scores(game), to_play(game)) == ([0, 0], "Bob")


def test_without_equal_turns_the_game_can_end_before_the_second_player_throws():
    assert winners(played("shut-the-box", TAKES_75, equal_turns=False)) == ["Bob"]


def test_when_everyone_is_out_the_lowest_penalty_of_that_round_wins():
    assert winners(played("shut-the-box", TAKES_75)) is None
    assert winners(played("shut-the-box", f"{TAKES_75} / {TAKES_65}")) == ["Bob"]
    assert winners(played("shut-the-box", f"{TAKES_75} / {TAKES_75}")) == ["Ann", "Bob"]


def test_someone_out_in_an_earlier_round_cannot_win():
    takes_5, takes_3 = "6 6", "1 1 / cover 2 / 6 6"
    game = played("shut-the-box", " / ".join([takes_5, *[takes_3] * 4]), "Ann,Bob,Cy", tiles="2-3", limit=5)
    assert (scores(game), winners(game)) == ([5, 6, 6], ["Bob", "Cy"])


def test_the_last_one_in_wins_when_the_round_is_over():
    assert winners(played("shut-the-box", f"6 6 / {SHUTS_2_3}", tiles="2-3", limit=5)) == ["Bob"]


@pytest.mark.parametrize("equal_turns", [True, False])
def test_a_lone_player_who_goes_out_is_no_winner(equal_turns):
    assert winners(played("shut-the-box", TAKES_75, "Ann", equal_turns=equal_turns)) == []


def test_the_advice_is_the_cover_with_the_lowest_expected_penalty():
    # Leaving 2 and 4 costs 4.76 on average, and leaving 1, 2 and 3 costs 4.86.
    game = played("shut-the-box", "2 2", tiles="1-4")
    assert [choice.move for choice in game.expects().choices] == ["cover 4", "cover 1 3"]
    assert game.advice().text == "Cover 1 and 3: the turn then costs 4.8 on average"


def test_the_odds_of_a_box_small_enough_to_count():
    odds = played("shut-the-box", tiles="2-3").odds().to_dict()
    assert odds["shut"] == pytest.approx(4 / 36 + 2 * (1 / 36) * (2 / 36))
    assert odds["mean_penalty"] == pytest.approx(29 / 36 * 5 + 1 / 36 * 34 / 36 * 3 + 2 / 36 * 35 / 36 * 2)


def test_a_finished_game_shows_the_box_as_it_was_left():
    game = played("shut-the-box", TAKES_75, "Ann")
    assert [tile.label for tile in game.panels()[0].items if not tile.active] == ["2"]


def test_a_cover_may_take_more_tiles_or_only_one():
    game = played("shut-the-box", "3 3", tiles="1-9", most_tiles=9)
    assert [choice.move for choice in game.expects().choices] == ["cover 6", "cover 1 5", "cover 2 4", "cover 1 2 3"]
    assert play(game, "cover 3 2 1") == ["Ann covers 1, 2 and 3"]
    for most, moves in ((3, "5 5 / cover 1 2 3 4"), (1, "3 3 / cover 1 5")):
        with pytest.raises(IllegalMove, match=f"at most {most} tile"):
            played("shut-the-box", moves, tiles="1-9", most_tiles=most)


def test_one_die_may_be_thrown_once_the_tiles_above_6_are_shut():
    game = played("shut-the-box", "3 4 / cover 7", tiles="1-7", one_die=True)
    assert (game.expects().counts, game.advice().text[:15]) == ((1, 2), "Throw both dice")
    play(game, "6 / cover 6 / 4 5 / cover 4 5")
    assert game.advice().text.startswith("Throw one die")
    game.play("skip")
    with pytest.raises(IllegalMove, match="must list 2"):
        game.play("6")


def test_shutting_the_box_may_win_at_once():
    assert winners(played("shut-the-box", SHUTS_2_3, tiles="2-3", shut_wins=True)) == ["Ann"]


@pytest.mark.parametrize(("one_die", "shut"), [(False, 0.071432), (True, 0.097614)])
def test_the_odds_of_the_common_box(one_die, shut):
    odds = played("shut-the-box", tiles="1-9", most_tiles=9, one_die=one_die).odds().to_dict()
    assert odds["shut"] == pytest.approx(shut, abs=1e-6)
