"""The engine's odds against figures from the literature, or counted another way."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from knuckle_rules import VALUES, new_game
from tests.rules.table import played


def odds(name, **options):
    return new_game(name, ["Ann", "Bob"], **options).odds().to_dict()


def test_the_first_of_two_optimal_players_wins_as_neller_and_presser_found():
    assert odds("simple-pig")["first_player_wins"] == pytest.approx(0.5306, abs=5e-5)


def test_the_best_reply_to_hold_at_20_beats_it_by_more_than_optimal_play_does():
    figures = odds("simple-pig")
    assert figures["hold_at"] == 20
    assert figures["best_reply_wins"] == pytest.approx(0.5874, abs=5e-5)
    assert figures["optimal_wins"] == pytest.approx(0.5715, abs=5e-5)


def test_a_hold_at_20_turn_matches_nellers_table():
    figures = odds("simple-pig")
    assert figures["turn_scores_nothing"] == pytest.approx(0.624541, abs=5e-7)
    assert figures["turn_mean"] == pytest.approx(8.1418, abs=5e-5)


def test_a_throw_of_the_pigs_is_worth_what_gorman_found_and_a_turn_stops_at_23():
    figures = odds("pass-the-pigs", target=20)
    assert figures["throw_mean"] == pytest.approx(4.7, abs=0.05)
    assert figures["hold_at"] == 23


def test_scoring_pairs_of_kerns_single_pigs_comes_near_the_shares_of_his_6000_throws():
    singles = dict(zip(VALUES["pig"], (3607, 4180, 2674, 1057, 363, 73), strict=True))
    shares = Counter()
    for first, second in product(singles, repeat=2):
        points = played("pass-the-pigs", f"{first} {second}").state()["turn_points"]
        shares[str(points or "bust")] += singles[first] * singles[second] / sum(singles.values()) ** 2
    counted = odds("pass-the-pigs", target=20)["throw"]
    assert [round(6000 * chance) for chance in counted.values()] == [1279, 23, 1304, 2337, 508, 171, 373, 2, 2, 1]
    assert shares == pytest.approx({key: counted[key] for key in counted if key != "whole score lost"}, abs=0.02)


def test_tali_with_real_bones():
    figures = odds("tali")
    chances = [figures[key] for key in ("venus", "dog", "vulture", "six")]
    assert chances == pytest.approx([0.0384, 0.0001, 0.0513, 0.3054], abs=1e-12)


@pytest.mark.parametrize("pieces", ["d4", "tessera", "d6"])
def test_tali_with_fair_dice(pieces):
    assert odds("tali", pieces=pieces)["venus"] == 0.09375


def test_the_pass_line():
    figures = {figure.key: figure.value for figure in new_game("craps", ["Ann"]).odds().figures}
    assert figures == {"pass_wins": Fraction(244, 495), "dont_pass_wins": Fraction(949, 1980)}


@pytest.mark.parametrize("pieces", ["poker", "d6"])
def test_the_ways_to_throw_each_poker_hand(pieces):
    hands = new_game("poker-dice", ["Ann"], pieces=pieces).odds().tables[0].rows
    assert {hand: chance * 7776 for hand, chance in hands.items()} == {
        "five alike": 6,
        "four alike": 150,
        "full house": 300,
        "straight": 240,
        "three alike": 1200,
        "two pairs": 1800,
        "pair": 3600,
        "nothing": 480,
    }


def test_five_alike_in_three_throws_is_as_likely_as_a_yahtzee():
    assert odds("poker-dice")["five_alike_in_turn"] == pytest.approx(347897 / 7558272)


def test_ur():
    assert [16 * chance for chance in odds("ur-throw")["totals"].values()] == [1, 4, 6, 4, 1]


def test_senet_counts_no_flat_sides_as_the_option_says():
    totals = odds("senet-throw", none=6)["totals"]
    assert {count: 16 * chance for count, chance in totals.items()} == {"1": 4, "2": 6, "3": 4, "4": 1, "6": 1}


def test_five_bones_give_56_throws_but_only_24_sums():
    throws = odds("oracle")["throws"]
    assert len(throws) == 56
    assert len({sum(map(int, throw.split())) for throw in throws}) == 24
    assert sum(throws.values()) == pytest.approx(1)


def test_yahtzee_alone_is_worth_what_verhoeff_and_glenn_found():
    figures = odds("yahtzee")
    assert figures["expected_score"] == pytest.approx(254.59, abs=5e-3)
    assert figures["box_in_turn"]["yahtzee"] == pytest.approx(2_783_176 / 6**10, abs=1e-6)


def test_farkles_by_counting_every_throw():
    def scores_nothing(dice):
        sets = sorted(Counter(dice).values())
        return not {1, 5} & set(dice) and sets[-1] < 3 and sets != [2, 2, 2]

    figures = odds("farkle")
    assert figures["farkle_six_dice"] == 1080 / 46656
    for dice in range(1, 7):
        assert figures["farkle"][str(dice)] == sum(map(scores_nothing, product(range(1, 7), repeat=dice))) / 6**dice
