from collections import Counter
from itertools import product
from random import Random

import pytest

from tests.rules.table import played

KERNS_THROWS = {
    "side-dot side-plain": 1279,
    "touching": 23,
    "side-dot side-dot": 1304,
    "trotter side-dot": 2337,
    "snouter side-dot": 508,
    "jowler side-dot": 171,
    "trotter trotter": 373,
    "jowler snouter": 2,
    "snouter snouter": 2,
    "jowler jowler": 1,
}
ONE_DIE = Counter("123456")
TWO_DICE = Counter(" ".join(sorted(dice)) for dice in product("123456", repeat=2))


def anns_chance(game, after=None):
    if after:
        game.play(after)
        chance = anns_chance(game)
        game.play("undo")
        return chance
    state = game.state()
    if state["over"]:
        return ("Ann" in state["winners"]) / len(state["winners"])
    return game.advice().win_chance if state["to_play"] == "Ann" else 1 - game.advice().win_chance


@pytest.mark.parametrize(
    ("name", "throws", "options", "opening"),
    [
        ("simple-pig", ONE_DIE, {"target": 25}, ""),
        ("pig", ONE_DIE, {"target": 15, "entry": 8}, "1 / 6"),
        ("pig", ONE_DIE, {"target": 5, "entry": 0}, "6 / 1 / 6 / hold / 5 / hold"),
        ("two-dice-pig", TWO_DICE, {"target": 30, "entry": 10, "roll_off": False}, ""),
        ("two-dice-pig", TWO_DICE, {"target": 9, "entry": 0, "roll_off": False}, "4 5 / hold / 4 6 / hold"),
        ("two-dice-pig", TWO_DICE, {"target": 9, "entry": 0, "roll_off": False}, "4 5 / hold / " * 2 + "1 1 / 1 1"),
        ("pass-the-pigs", KERNS_THROWS, {"target": 30}, ""),
        ("pig-rounds", ONE_DIE, {"rounds": 2}, ""),
    ],
)
def test_the_chance_of_winning_is_that_of_the_best_move_as_the_rules_play_it_out(name, throws, options, opening):
    """Bellman's equation, with the engine's own rules for what each move leads to."""
    random, game = Random(3), played(name, opening, **options)
    for _ in range(8):
        if game.over:
            break
        chances = {None: sum(n * anns_chance(game, throw) for throw, n in throws.items()) / sum(throws.values())}
        if game.expects().choices:
            chances["hold"] = anns_chance(game, "hold")
        best = (max if game.expects().player == "Ann" else min)(chances.values())
        assert anns_chance(game) == pytest.approx(best, abs=1e-7)
        assert chances[game.advice().move] == pytest.approx(best, abs=1e-7)
        holds = "hold" in chances and random.random() < 0.5
        game.play("hold" if holds else random.choice(list(throws)))


def test_at_the_start_of_simple_pig_optimal_play_holds_at_21():
    assert played("simple-pig", "5 / 5 / 5 / 5").advice().move is None
    assert played("simple-pig", "5 / 5 / 5 / 6").advice().move == "hold"


def test_advice_is_never_an_illegal_hold():
    assert played("pig", "6 / 6", target=10, roll_off=False, equal_turns=False).advice().move is None


@pytest.mark.parametrize(
    ("name", "players", "options", "caveat"),
    [
        ("simple-pig", "Ann,Bob,Cy", {"target": 25}, "a game of two"),
        ("simple-pig", "Ann", {}, "no opponent"),
        ("simple-pig", "Ann,Bob", {"target": 1000}, "at most 100 points to go"),
        ("pass-the-pigs", "Ann,Bob", {"target": 30, "hog_call": True}, "no hog calls"),
        ("two-dice-pig", "Ann,Bob", {"rounds": 1, "roll_off": False}, "no entry rule, that a banked score is never"),
    ],
)
def test_advice_says_how_it_simplifies_the_game(name, players, options, caveat):
    assert caveat in played(name, "", players, **options).advice().caveat


def test_advice_on_the_very_game_in_play_has_no_caveat():
    assert played("pig", "1 / 6", target=15, entry=8).advice().caveat is None
