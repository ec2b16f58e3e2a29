import pytest

from knuckle_rules import IllegalMove, SetupError, new_game
from knuckle_rules.history import CHECKPOINT_MOVES
from tests.rules.table import play, played, scores, to_play, winners


def test_the_state_has_the_published_shape():
    assert played("simple-pig", "6 / 5 / hold / 3").state() == {
        "game": "simple-pig",
        "players": [{"name": "Ann", "score": 11, "out": False}, {"name": "Bob", "score": 0, "out": False}],
        "to_play": "Bob",
        "turn_points": 3,
        "pot": 0,
        "over": False,
        "winners": [],
    }


def test_undo_repeats_and_reopens_a_finished_game():
    game = played("simple-pig", "6 / 6 / hold", target=10)
    assert winners(game) == ["Ann"]
    play(game, "undo / undo")
    assert (winners(game), game.moves, game.state()["turn_points"]) == (None, ["6"], 6)


def test_a_correction_carries_through_to_the_scores_and_the_turn():
    game = played("simple-pig", "4 / 5 / 3 / hold / 2 / correct 2 1")
    assert (scores(game), to_play(game), game.moves) == ([0, 3], "Ann", ["4", "1", "3", "hold", "2"])


def test_an_inserted_move_takes_the_number_given():
    game = played("simple-pig", "4 / 5 / insert 2 hold / insert 4 hold")
    assert (game.moves, scores(game)) == (["4", "hold", "5", "hold"], [4, 5])


def test_moves_that_an_edit_makes_illegal_are_reported_kept_and_can_count_again():
    game = played("simple-pig", "4 / hold / 3")
    outcome = game.play("correct 1 1")
    assert [(move.number, move.move) for move in outcome.made_illegal] == [(2, "hold")]
    assert game.state()["illegal_moves"] == [
        {"number": 2, "move": "hold", "reason": "Bob has not thrown yet this turn."}
    ]
    assert game.moves == ["1", "hold", "3"]
    assert "Move 2 (hold) counts again" in game.play("correct 1 6").lines
    assert scores(game) == [6, 0]
    assert "illegal_moves" not in game.state()


def test_moves_after_an_edit_that_ends_the_game_are_reported():
    game = played("simple-pig", "2 / hold / 3 / hold", target=5)
    assert [move.number for move in game.play("correct 1 6").made_illegal] == [3, 4]


@pytest.mark.parametrize("edit", ["correct 1 hold", "insert 1 hold", "delete 3", "delete 0", "insert 4 2"])
def test_an_illegal_edit_changes_nothing(edit):
    game = played("simple-pig", "4 / 5")
    before = game.history
    with pytest.raises(IllegalMove):
        game.play(edit)
    assert game.history == before


def test_there_is_nothing_to_undo_at_the_start():
    with pytest.raises(IllegalMove, match="no move to undo"):
        played("pig", "undo")


@pytest.mark.parametrize("number", [1, CHECKPOINT_MOVES, CHECKPOINT_MOVES + 1, 2 * CHECKPOINT_MOVES + 1])
def test_an_edit_anywhere_in_a_long_game_scores_as_if_it_had_been_played_so(number):
    moves = ["2", "3", "hold"] * CHECKPOINT_MOVES
    game = played("simple-pig", "/".join([*moves, f"insert {number} 6"]), target=10_000)
    moves.insert(number - 1, "6")
    assert game.state() == played("simple-pig", "/".join(moves), target=10_000).state()


def test_a_move_keeps_its_id_through_edits_and_no_id_is_used_twice():
    game = played("simple-pig", "2 / 3 / 4 / undo / 5 / insert 1 6 / correct 3 2")
    assert [(move.id, move.move) for move in game.history] == [(5, "6"), (1, "2"), (2, "2"), (4, "5")]


def test_an_unsure_move_makes_the_state_provisional_until_it_is_settled():
    game = played("simple-pig", "2")
    game.play("3", unsure=True)
    game.play("insert 1 4")
    assert (game.state()["provisional"], game.state()["unsure_moves"]) == (True, [3])
    game.play("correct 3 3")
    assert "provisional" not in game.state()


def test_a_skip_loses_the_turn_and_its_points():
    game = played("simple-pig", "6 / skip")
    assert (scores(game), to_play(game), game.state()["turn_points"]) == ([0, 0], "Bob", 0)


def test_a_leaver_is_passed_over_and_may_come_back_with_their_score():
    game = played("simple-pig", "6 / hold / leave ANN / 1 / 1", "Ann,Bob,Cy")
    assert to_play(game) == "Bob"
    play(game, "join ann / 1 / 1")
    assert (to_play(game), scores(game)) == ("Ann", [6, 0, 0])


def test_a_joiner_sits_last():
    game = played("simple-pig", 'join "Mary Jo" / 1 / 1')
    assert to_play(game) == "Mary Jo"


@pytest.mark.parametrize(("players", "expected"), [("Ann,Bob", ["Bob"]), ("Ann", [])])
def test_the_last_player_left_wins_and_a_lone_leaver_does_not(players, expected):
    assert winners(played("pig", "leave Ann", players)) == expected


@pytest.mark.parametrize("move", ["join BOB", "leave Cy", 'join " "', f"join {'x' * 61}"])
def test_joining_and_leaving_need_a_fitting_name(move):
    with pytest.raises(IllegalMove):
        played("pig", move)


def test_forty_can_play_and_no_more():
    game = new_game("pig", map(str, range(40)))
    with pytest.raises(IllegalMove, match="at most 40"):
        game.play("join Ann")
    with pytest.raises(SetupError, match="1 to 40"):
        new_game("pig", map(str, range(41)))


@pytest.mark.parametrize("players", [[], ["Ann", "ANN"], ["Ann", " "], ["Zoë", "Zoe\u0308"], ["A\x1b[2J"]])
def test_players_need_distinct_printable_names(players):
    with pytest.raises(SetupError):
        new_game("pig", players)


def test_options_come_as_python_values_or_as_text():
    game = new_game("Two Dice Pig", ["Ann"], equal_turns=False, roll_off="No", target="50", rounds=None)
    assert game.options == {"target": 50, "roll-off": False, "entry": 20, "equal-turns": False, "rounds": None}


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("pgi", {}, "Did you mean pig"),
        ("box", {}, "Did you mean shut-the-box"),
        ("pig", {"targt": 5}, "Did you mean target"),
        ("yahtzee", {"target": 5}, "It has no options"),
        ("pig", {"target": 0}, "whole number from 1"),
        ("pig", {"target": 1.5}, "whole number"),
        ("pig", {"target": True}, "whole number"),
        ("pig", {"target": None}, "whole number"),
        ("pig", {"roll_off": "maybe"}, "true or false"),
        ("pass-the-pigs", {"roll_off": True}, "no total"),
        ("tali", {"pieces": "pig"}, "astragalus, d4, tessera or d6"),
        ("shut-the-box", {"tiles": "9-1"}, "range within 1-12"),
        ("shut-the-box", {"tiles": "1-13"}, "range within 1-12"),
        ("highest-throw", {"dice": 31}, "1 to 30"),
    ],
)
def test_a_game_or_option_that_makes_no_sense_is_explained(name, options, message):
    with pytest.raises(SetupError, match=message):
        new_game(name, ["Ann"], **options)
