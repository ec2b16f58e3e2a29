"""`knuckle score`, `knuckle games` and `knuckle odds`."""

import json
from io import StringIO

import pytest
from typer.testing import CliRunner

from knuckle.cli import build_app
from knuckle.console.prompt import Prompt
from knuckle_rules import list_games, new_game

APP = build_app()
PIGS = "pass-the-pigs --players Ann,Zoë"
MOVES = "razorback side-dot\nleaning-jowler trotter\nhold\nleave Zoë\nundo\nsnouter snouter\n"


def knuckle(command, *arguments, typed=""):
    return CliRunner().invoke(APP, [*command.split(), *map(str, arguments)], input=typed, catch_exceptions=False)


def test_score_says_what_each_move_did_and_then_the_state():
    output = knuckle(f"score {PIGS}", typed=MOVES).stdout
    assert "Razorback, 5" in output
    assert "Zoë to throw or hold." in output


@pytest.mark.parametrize(
    "data",
    [
        MOVES.encode("utf-8-sig"),
        MOVES.replace("\n", "\r\n").encode("utf-16"),
        MOVES.replace(" ", "\t").encode(),
        MOVES.replace("\n", "\n \n\n").encode(),
        MOVES.swapcase().encode(),
    ],
    ids=["byte-order mark", "UTF-16 and CRLF", "tabs", "blank lines", "odd case"],
)
def test_a_file_or_a_pipe_scores_as_the_clean_text_does(tmp_path, data):
    clean = json.loads(knuckle(f"score {PIGS} --json", typed=MOVES).stdout)
    assert (clean["players"][0]["score"], clean["turn_points"]) == (25, 40)
    (tmp_path / "moves.txt").write_bytes(data)
    assert json.loads(knuckle(f"score {PIGS} --json", tmp_path / "moves.txt").stdout) == clean
    assert json.loads(knuckle(f"score {PIGS} --json -", typed=data).stdout) == clean


@pytest.mark.parametrize(("move", "kind"), [("hold", "illegal"), ("7", "malformed")])
def test_a_bad_move_stops_the_score_with_its_line_and_what_was_expected(move, kind):
    result = knuckle("score simple-pig --players Ann --json", typed=f"# a game\n1\n\n{move}\n")
    assert (result.exit_code, result.stdout) == (1, "")
    assert f"line 4: {kind} move" in result.stderr
    assert "Expected" in result.stderr


def test_moves_that_an_edit_makes_illegal_are_reported():
    result = knuckle("score simple-pig --players Ann,Bob --json", typed="4\nhold\ncorrect 1 1\n")
    assert "line 3: move 2 (hold) is now illegal" in result.stderr
    assert json.loads(result.stdout)["illegal_moves"][0]["number"] == 2


def test_a_missing_file_is_bad_input(tmp_path):
    result = knuckle("score pig --players Ann", tmp_path / "none.txt")
    assert result.exit_code == 1
    assert "none.txt" in result.stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("score pig", "--players Ann,Bob"),
        ("score pig --players Ann,ann", "Names must differ"),
        ("score pig --players Ann --set target", "KEY=VALUE"),
        ("score pig --players Ann --set players=3", "no option 'players'"),
        ("score talli --players Ann", "Did you mean tali"),
        ("odds tali --set dogtax=true", "Did you mean dog-tax"),
        ("games crap", "Did you mean craps"),
    ],
)
def test_wrong_usage_exits_with_2(command, message):
    result = knuckle(command)
    assert result.exit_code == 2
    assert message in result.stderr


def test_names_are_printed_as_they_were_typed():
    output = knuckle("score simple-pig --quiet --players", '[red]A[/],"Smith, :pig:"').stdout
    assert "[red]A[/]" in output
    assert "Smith, :pig:" in output


def test_score_gives_advice_on_request():
    state = json.loads(knuckle("score simple-pig --players A,B --set target=5 --advice --json", typed="6").stdout)
    assert (state["advice"]["move"], state["advice"]["win_chance"]) == ("hold", 1)


def test_games_lists_every_game_with_its_options():
    rows = [json.loads(line) for line in knuckle("games --json").stdout.splitlines()]
    assert [row["name"] for row in rows] == [game.name for game in list_games()]
    assert "tiles=2-12" in knuckle("games").stdout


@pytest.mark.parametrize("name", [game.name for game in list_games()])
def test_every_game_has_odds_for_people_and_as_one_object(name):
    command = f"odds {name}" + " --set target=10" * ("pig" in name)
    assert "%" in knuckle(command).stdout
    assert json.loads(knuckle(f"{command} --json").stdout)["game"] == name


def test_at_a_prompt_a_mistake_is_explained_and_asked_again():
    game, screen = new_game("simple-pig", ["Ann", "Bob"], target=10), StringIO()
    Prompt(game, screen).run(StringIO("hold\n9\n\nhelp\n6\n6\nadvice\nhold\nundo\nhistory\nhold\n\n4\n"))
    assert game.moves == ["6", "6", "hold"]
    for said in (
        "Ann has not thrown yet",
        "'9' is not a face",
        "correct N MOVE",
        "Hold: Ann wins 100.0%",
        "won by Ann",
    ):
        assert said in screen.getvalue()


def test_a_score_card_is_printed_as_a_table_with_its_offers_in_brackets():
    moves = "6 6 6 1 1\nscore sixes\n2 2 6 6 6\n"
    rows = knuckle("score yahtzee --quiet --players Ann,Bob", typed=moves).stdout.splitlines()
    assert {"Upper section  Ann   Bob", "Sixes           18  (18)", "Full house            (25)"} <= set(rows)
