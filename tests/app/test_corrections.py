"""Corrections in a decisions file, and the score sheet that follows from them."""

import csv
from dataclasses import replace
from random import Random

import pytest

from knuckle.batch.exports import Exports, json_row
from knuckle.scoring.decisions import TimedMove, load_decisions
from knuckle.scoring.scorekeeper import Scorekeeper
from knuckle_rules import list_games, new_game
from tests.app.running import knuckle
from tests.table.support import reading

PLAYERS = ["Ann", "Bob"]


def seen(throw, time_s, file="clip.mp4"):
    values = [int(word) if word.isdecimal() else word for word in throw.split()]
    return replace(reading(*values), file=file, time_s=time_s)


def replayed(throws, *lines, name="simple-pig", hold_at=8, **options):
    """Throws come ten seconds apart, from 10 s. Gives the scorekeeper and its warnings."""
    decisions = [TimedMove(float(time), move) for time, move in (line.split(" ", 1) for line in lines)]
    keeper = Scorekeeper(new_game(name, PLAYERS, **options), hold_at=hold_at, decisions=decisions)
    said = [line for at, throw in enumerate(throws.split("/"), 1) for line in keeper.update(seen(throw, 10 * at)).lines]
    return keeper, [line.text for line in (*said, *keeper.finish()) if line.warning]


def moves(keeper):
    return "/".join(keeper.game.moves)


def test_a_throw_never_replaces_an_automatic_hold():
    keeper, (warning,) = replayed("4/4/5", "99 correct 3 6")
    assert (moves(keeper), keeper.state()["provisional"]) == ("4/4/hold/5", True)
    assert "move 3 (Ann's automatic hold at 20.0 s)" in warning
    assert "Did you mean move 2 (Ann's 4 at 20.0 s) or move 4 (Bob's 5 at 30.0 s)?" in warning


def test_a_decision_never_replaces_a_throw():
    keeper, (warning,) = replayed("4/3", "99 correct 2 hold")
    assert (moves(keeper), "Use insert" in warning) == ("4/3", True)


@pytest.mark.parametrize("time", [10, 15, 35, 99])
def test_automatic_holds_follow_the_corrected_throw_whenever_it_is_corrected(time):
    keeper, warnings = replayed("4/4/5/6", f"{time} correct 1 2")
    assert (moves(keeper), warnings, "provisional" in keeper.state()) == ("2/4/5/hold/6", [], False)


def test_throws_after_a_false_ending_count_once_it_is_corrected():
    keeper, _ = replayed("6/6/3/2", "99 correct 2 1", target=10)
    assert (moves(keeper), keeper.game.over) == ("6/1/3/2", False)


@pytest.mark.parametrize("time", [19.3, 20, 24])
def test_this_is_the_nearest_throw_and_never_the_hold_after_it(time):
    assert moves(replayed("4/4/5", f"{time} correct this 6")[0]) == "4/6/hold/5"
    assert moves(replayed("4/4/5", f"{time} delete this")[0]) == "4/5/hold"
    assert moves(replayed("4/4/5", f"{time} insert this hold")[0]) == "4/hold/4/5/hold"


def test_this_can_count_a_throw_that_was_not_scored():
    keeper, _ = replayed("4/2 3/5", "20 correct this 3")
    assert (moves(keeper), keeper.problems) == ("4/3/5/hold", [])
    assert replayed("4/2 3/5", "20 delete this")[0].problems == []


@pytest.mark.parametrize("line", ["99 delete 3", "25 undo"])
def test_taking_out_an_automatic_hold_is_done_with_a_warning(line):
    keeper, (warning,) = replayed("4/4/5", line)
    assert (moves(keeper), "the throw before it stays" in warning) == ("4/4/5/hold", True)


def test_a_number_that_earlier_corrections_made_ambiguous_is_refused():
    keeper, (warning,) = replayed("4/4/2/2/3", "98 correct 1 1", "99 correct 4 6")
    assert moves(keeper) == "1/4/2/2/hold/3"
    assert all(words in warning for words in ("Bob's 2 at 40.0 s", "Bob's 2 at 30.0 s", "`this`"))


def test_a_number_that_can_mean_only_one_throw_finds_it_after_renumbering():
    keeper, warnings = replayed("4/4/5/6", "98 correct 1 2", "99 correct 4 6")
    assert (moves(keeper), warnings) == ("2/4/6/hold/6", [])


def test_inserts_and_deletes_renumber_as_in_the_notation():
    keeper, warnings = replayed("4/3/5", "97 insert 2 hold", "98 correct 3 2", "99 delete 4", "99 insert 4 hold")
    assert (moves(keeper), warnings) == ("4/hold/2/hold", [])


def test_a_guessed_decision_can_be_corrected_but_not_taken_out():
    box = {"name": "shut-the-box", "hold_at": None}
    keeper, _ = replayed("3 4/6 6", "99 correct 2 cover 3 4", **box)
    assert (moves(keeper), "provisional" in keeper.state()) == ("3 4/cover 3 4/6 6", False)
    assert "The next throw needs move 2" in replayed("3 4/6 6", "99 delete 2", **box)[1][0]


@pytest.mark.parametrize("line", ["5 undo", "5 correct this 2", "15 correct 2 2", "15 delete 0"])
def test_an_edit_of_nothing_is_reported(line):
    keeper, (warning,) = replayed("4/3", line)
    assert (moves(keeper), "by then" in warning) == ("4/3", True)


def test_a_decision_at_a_throws_printed_time_comes_after_it():
    keeper = Scorekeeper(new_game("simple-pig", PLAYERS), decisions=[TimedMove(1.2, "hold")])
    keeper.update(seen("4", 1.249))
    keeper.finish()
    assert moves(keeper) == "4/hold"


def test_this_is_read_however_the_file_was_saved(tmp_path):
    (tmp_path / "d.txt").write_text('1 Correct THIS 1\n"2","delete","this"\n3;insert;this;hold\n')
    decisions = load_decisions(tmp_path / "d.txt", new_game("pig", PLAYERS))
    assert [decision.move for decision in decisions] == ["correct this 1", "delete this", "insert this hold"]


def test_a_better_look_replaces_the_last_throw_and_its_hold():
    keeper, _ = replayed("4/4")
    keeper.amend(seen("3", 21))
    assert (moves(keeper), [row.reading.time_s for row in keeper.sheet().rows]) == ("4/3", [10, 21])


@pytest.mark.parametrize("name", [game.name for game in list_games()])
def test_in_every_game_the_exports_agree_after_any_edits(name, tmp_path):
    random, expected = Random(name), new_game(name, PLAYERS).expects()

    def throw():
        return " ".join(map(str, random.choices(expected.values, k=expected.count or 3)))

    edits = [
        TimedMove(random.uniform(0, 130), f"{verb} {random.choice([random.randint(1, 9), 'this'])} {move}".strip())
        for verb, move in [("correct", throw()), ("correct", throw()), ("insert", throw()), ("delete", "")]
    ]
    game = new_game(name, ["=Ann", 'Mary "Jo", Jr'])
    keeper = Scorekeeper(game, hold_at=game.banking_move and 10, decisions=edits)
    for at in range(1, 12):
        keeper.update(seen(throw(), 10 * at, "two\nlines.mp4"))
    keeper.finish()
    sheet, state = keeper.sheet(), keeper.state()
    Exports(tmp_path / "throws.csv", tmp_path / "moves.txt").save(sheet)

    scored = knuckle(f"score {name} --json --players", '=Ann,"Mary ""Jo"", Jr"', tmp_path / "moves.txt").rows[-1]
    assert all(scored[key] == state[key] for key in ("players", "to_play", "turn_points", "winners"))
    rows = list(csv.DictReader((tmp_path / "throws.csv").read_text("utf-8").splitlines(keepends=True)))
    assert rows[-1]["scores"] == "'" + "; ".join(f"{one['name']} {one['score']}" for one in state["players"])
    thrown = [(move.number, move.move, move.player) for move in keeper.game.history if move.is_throw]
    assert [(int(r["move_number"]), r["move"], r["player"].lstrip("'")) for r in rows if r["move"]] == thrown
    for row in (json_row(row) for row in sheet.rows if row.reading and row.played):
        assert (row["move_number"], row["move"], row["player"]) in thrown
