import pytest

from knuckle_rules import IllegalMove, MalformedMove
from tests.rules.table import played


@pytest.mark.parametrize(
    ("name", "typed", "clean"),
    [
        ("two-dice-pig", " 3,\t4 ;; # lucky", "3 4"),
        ("two-dice-pig", '"3","4",""', "3 4"),
        ("two-dice-pig", "3.0,\N{FULLWIDTH DIGIT FOUR}", "3 4"),
        ("pig", "HOLD", "hold"),
        ("pass-the-pigs", "Leaning Jowler, Side_Dot", "leaning-jowler side-dot"),
        ("pass-the-pigs", "trotter side-dot TOUCHING", "trotter side-dot touching"),
        ("pass-the-pigs", "makin' bacon", "piggyback"),
        ("pass-the-pigs", "Call “Mary Jo” jowler", 'call "Mary Jo" leaning-jowler'),
        ("poker-dice", "A Ace K 10 9", "a a k 10 9"),
        ("craps", "BET O'Neil Don't Pass 05", "bet O'Neil dont-pass 5"),
        ("craps", 'Correct 7 bet "#1 ""Al""" place 6 12', 'correct 7 bet "#1 ""Al""" place 6 12'),
        ("free", "20 0 razorback K", "20 0 razorback k"),
    ],
)
def test_a_move_is_read_however_it_is_spelled(name, typed, clean):
    assert played(name).normalize(typed) == clean


@pytest.mark.parametrize(
    ("name", "typed", "message"),
    [
        ("pig", "7", "1, 2, 3, 4, 5 or 6"),
        ("pig", "3 4", "has 2 values. Expected a throw of one value"),
        ("pig", "hodl", "Did you mean hold"),
        ("pig", "hold 5", "Expected hold"),
        ("pig", "touching", "not a face"),
        ("pig", "", "empty"),
        ("free", "3,#N/A,4", "spreadsheet's error"),
        ("pig", "join Mary Jo", "goes in quotes"),
        ("pig", 'join "Mary', "never closed"),
        ("pig", "correct 1", "correct N MOVE"),
        ("pig", "correct 1 undo", "not a face"),
        ("pig", "undo 2", "Expected undo"),
        ("pig", "4 " * 600, "at most 1,000"),
        ("tali", "1 2 3 4", "1, 3, 4 or 6"),
        ("pass-the-pigs", "trotter touching", "has 1 value"),
        ("shut-the-box", "cover 1 2 3", r"cover TILE \[TILE\]"),
        ("craps", "bet Ann pass -5", "Expected bet NAME"),
        ("free", "hold", "not a face"),
    ],
)
def test_a_malformed_move_says_what_was_expected(name, typed, message):
    with pytest.raises(MalformedMove, match=message):
        played(name).play(typed)


def test_an_illegal_move_says_why_and_what_was_expected():
    with pytest.raises(IllegalMove, match=r"Ann must decide .* Expected Ann to cover 5 or cover 2 3"):
        played("shut-the-box", "1 4 / 1 4")


def test_free_play_takes_the_faces_of_a_taught_kind():
    assert played("free", "Heads tails", pieces="coin").moves == ["heads tails"]
