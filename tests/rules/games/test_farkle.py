import pytest

from knuckle_rules import IllegalMove, RulesError, SetupError
from tests.rules.table import play, played, scores, to_play, winners

FARKLE, THOUSAND, STRAIGHT = "2 2 3 3 4 6", "1 1 1 2 3 4", "1 2 3 4 5 6"


@pytest.mark.parametrize(
    ("throw", "points"),
    [
        ("1 5 2 3 3 4", 150),
        ("4 4 4 5 2 3", 450),
        (THOUSAND, 1000),
        ("1 1 1 1 2 3", 1100),
        ("6 6 6 6 2 3", 1000),
        ("2 2 2 2 2 1", 2100),
        ("3 3 3 3 3 3", 3000),
        (STRAIGHT, 1500),
        ("2 2 3 3 4 4", 1500),
        ("2 2 2 2 6 6", 1500),
        ("1 1 1 1 5 5", 1500),
        ("2 2 2 3 3 3", 2500),
    ],
)
def test_a_hold_straight_after_a_throw_keeps_what_scores_most(throw, points):
    assert scores(played("farkle", f"{throw} / hold", entry=0)) == [points, 0]


def test_three_ones_may_be_worth_less():
    moves = f"{THOUSAND} / hold / 1 1 1 1 2 3 / hold"
    assert scores(played("farkle", moves, entry=0, three_ones=300)) == [300, 1000]
    with pytest.raises(SetupError, match="multiple of 50"):
        played("farkle", three_ones=333)


@pytest.mark.parametrize("second", ["1 2 3 3", "3 1 1 2 1 3"])
def test_a_throw_lists_the_dice_thrown_or_all_six_and_never_combines_with_the_kept_ones(second):
    game = played("farkle", f"1 1 2 3 4 6 / keep 1 1 / {second} / keep 1")
    assert (game.state()["turn_points"], game.expects().kept, game.expects().counts) == (300, (1, 1, 1), (3, 6))


def test_kept_dice_do_not_save_a_throw_from_being_a_farkle():
    game = played("farkle", f"{THOUSAND} / keep 1 1 1")
    assert (play(game, "1 1 1 2 2 4"), scores(game), to_play(game)) == (["Farkle! Ann loses 1000"], [0, 0], "Bob")


def test_when_all_six_are_kept_all_six_are_thrown_again_and_the_points_carry_on():
    game = played("farkle", f"{THOUSAND} / keep 1 1 1 / 2 2 2 / keep 2 2 2 / 5 2 3 3 4 6 / hold")
    assert scores(game) == [1250, 0]


@pytest.mark.parametrize(
    ("moves", "why"),
    [
        ("keep 1", "must throw"),
        ("hold", "not thrown"),
        ("1 2 3 4 5", "has 5 values"),
        (f"{THOUSAND} / {THOUSAND}", "must decide"),
        (f"{THOUSAND} / keep 1 2", "must score"),
        (f"{THOUSAND} / keep 5", "only some of those"),
        (f"{THOUSAND} / keep", "Expected keep FACE"),
        (f"{THOUSAND} / keep 1 / keep 1", "already kept"),
        (f"{THOUSAND} / keep 1 / {FARKLE}", "dice that were kept: 1"),
        (f"{THOUSAND} / keep 1 / 1 2 3 4 4 / keep 1 / 1 2 3 4 4", "must list 4 or 6"),
        (f"{THOUSAND} / keep 1 1 / hold", "needs 500 points in one turn to get in, and has 200"),
    ],
)
def test_a_move_out_of_place_is_refused(moves, why):
    with pytest.raises(RulesError, match=why):
        played("farkle", moves)


def test_only_a_first_hold_needs_the_entry():
    game = played("farkle", f"{THOUSAND} / hold / {FARKLE} / 5 2 3 3 4 6 / hold / 5 2 3 3 4 6")
    assert scores(game) == [1050, 0]
    with pytest.raises(IllegalMove, match="needs 500"):
        game.play("hold")


def test_everyone_else_has_one_more_turn_even_in_the_next_round():
    game = played("farkle", f"{FARKLE} / {THOUSAND} / hold / {FARKLE}", "Ann,Bob,Cy", target=1000)
    assert to_play(game) == "Ann"
    play(game, f"{STRAIGHT} / hold")
    assert winners(game) == ["Ann"]


@pytest.mark.parametrize(
    ("moves", "won"), [(f"{THOUSAND} / hold / skip", ["Ann", "Bob"]), (f"{FARKLE} / leave Cy", ["Ann"])]
)
def test_the_last_turns_may_be_skipped_or_left(moves, won):
    assert winners(played("farkle", f"{THOUSAND} / hold / {moves}", "Ann,Bob,Cy", target=1000)) == won


@pytest.mark.parametrize(
    ("moves", "entry", "move"),
    [
        ("1 5 2 3 3 6", 0, "keep 1"),
        ("4 4 4 2 3 6", 0, "keep 4 4 4"),
        ("5 5 5 2 3 6", 0, "hold"),
        (STRAIGHT, 0, "keep 1 2 3 4 5 6"),
        ("4 4 4 5 3 6 / keep 4 4 4 5", 0, "hold"),
        ("4 4 4 5 3 6 / keep 4 4 4 5", 500, None),
    ],
)
def test_advice_plays_for_the_most_points_this_turn(moves, entry, move):
    assert played("farkle", moves, entry=entry).advice().move == move


def test_on_a_last_turn_advice_plays_to_take_the_lead():
    # Bob has 1,000 too, and a 1 or a 5 on either of his last two dice takes him past Ann.
    advice = played("farkle", f"{THOUSAND} / hold / 2 2 2 2 3 4 / keep 2 2 2 2", target=1000).advice()
    assert (advice.move, advice.win_chance) == (None, pytest.approx(1 - (4 / 6) ** 2))
