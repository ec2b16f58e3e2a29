"""The scorer tells which dice were kept from what the camera saw."""

from dataclasses import replace

import pytest

from knuckle.scoring.scorekeeper import Scorekeeper
from knuckle.scoring.scorer import Question, SetAside, step
from knuckle_rules import new_game
from knuckle_vision.reading import Reason
from tests.rules.table import played
from tests.table.support import reading


def seen(text, *, tracked=True, reason=None):
    """In "66 321 > 6* 4 5?", two pick-ups took 6 6 and 3 2 1; then a 6 lay still, and the 5 is in doubt."""
    taken, _, words = (part.split() for part in text.rpartition(">"))
    plain = reading(*([int(word[0]), 1] if "?" in word else int(word[0]) for word in words), reason=reason)
    marks = ("*" in word if tracked else None for word in words)
    pieces = tuple(replace(piece, kept=kept) for piece, kept in zip(plain.pieces, marks, strict=True))
    return replace(plain, pieces=pieces, taken=tuple(tuple(map(int, group)) for group in taken))


def scored(name, before, throw, *, tracked=True, **options):
    """The moves that a reading adds, each with a question mark if it was a guess."""
    game = played(name, before, **options)
    start = len(game.moves)
    Scorekeeper(game).update(seen(throw, tracked=tracked))
    return " / ".join(move.move + "?" * move.unsure for move in game.history[start:])


@pytest.mark.parametrize(
    ("before", "throw", "moves"),
    [
        ("6 6 3 2 1", "6* 6* 4 4 5", "6 6 4 4 5"),
        ("6 6 3 2 1", "66 321 > 4 4 5", "6 6 4 4 5"),
        ("6 6 3 2 1", "321 66 > 4 4 5", "6 6 4 4 5"),
        ("6 6 3 2 1", "32 661 > 4 4 5", "3 2 4 4 5"),
        ("6 6 3 2 1", "6 6 3 2 1 > 4 4 5", "6 6 4 4 5"),
        ("6 6 3 2 1", "2 66 31 > 3* 4 5", "6 6 3 4 5?"),
        ("6 6 3 2 1", "6 321 > 6* 4 4 5", "6 6 4 4 5"),
        ("6 6 3 2 1", "66321 > 4 4 5", "6 6 4 4 5?"),
        ("6 6 3 2 1", "66321 > 1 1 2 4 5", "1 1 2 4 5"),
        ("6 6 3 2 1 / 6 6 6 1 2", "6 12 > 4 5", "6 6 6 4 5"),
        ("2 2 3 4 6 / 2 2 5 5 5", "555 > 4 5", "5 5 5 4 5"),
        ("6 6 3 2 1", "6* 5* 4 4 5", "6 5 4 4 5?"),
        ("1 2 3 4 5", "12345 > 6 6 3 2 1", "score large-straight? / 6 6 3 2 1"),
        ("1 2 3 4 5 / score chance", "1* 2* 6 6 6", "1 2 6 6 6?"),
    ],
)
def test_yahtzee(before, throw, moves):
    assert scored("yahtzee", before, throw) == moves


@pytest.mark.parametrize(
    ("before", "throw", "moves"),
    [
        ("1 5 2 3 3 6", "5* 1 2 2 4 6", "keep 5 / 5 1 2 2 4 6"),
        ("1 5 2 3 3 6", "1* 5* 1 2 4 6", "keep 1 5 / 1 5 1 2 4 6"),
        ("1 5 2 3 3 6", "5 12336 > 1 2 2 4 6", "keep 5 / 5 1 2 2 4 6"),
        ("1 5 2 3 3 6", "152336 > 1 2 4 6", "keep 1 5 / 1 5 1 2 4 6"),
        ("1 5 2 3 3 6", "152336 > 1 2 2 4 6", "keep 1? / 1 1 2 2 4 6"),
        ("1 5 2 3 3 6", "1 52336 > 1 2 4 6", "keep 1 5? / 1 5 1 2 4 6"),
        ("1 5 2 3 3 6", "1* 5? 2 2 4 6", "keep 1 / 1 5 2 2 4 6?"),
        ("1 2 3 3 4 6 / keep 1 / 1 5 2 3 3", "5 1233 > 1 2 4 6", "keep 5 / 1 5 1 2 4 6"),
        ("1 2 3 3 4 6 / keep 1 / 1 5 2 3 3", "1* 1 2 4 6", "keep 1? / 1 1 1 2 4 6"),
        ("1 1 1 2 3 4 / keep 1 1 1 / 1 5 5", "1 2 2 3 4 6", "keep 1 5 5 / 1 2 2 3 4 6"),
        ("1 1 1 2 3 4", "1 2 2 3 4 6", "hold / 1 2 2 3 4 6"),
        ("1 1 1 2 3 4 / keep 1 1 1", "1 1 1 3 4 6", "hold / 1 1 1 3 4 6"),
        ("1 5 2 3 3 6 / keep 1", "1* 5* 2 3 4 6", "1 5 2 3 4 6?"),
    ],
)
def test_farkle(before, throw, moves):
    assert scored("farkle", before, throw) == moves


@pytest.mark.parametrize(
    ("throw", "moves"),
    [
        ("5 2 2 2 4 6", "keep 5 / 5 2 2 2 4 6"),
        ("2 2 2 6", "keep 1 5 / 1 5 2 2 2 6"),
        ("1 5 2 2 4 6", "keep 1? / 1 5 2 2 4 6"),
    ],
)
def test_a_photo_shows_the_kept_dice_only_by_their_values(throw, moves):
    assert scored("farkle", "1 5 2 3 3 6", throw, tracked=False) == moves


def test_a_question_about_the_kept_dice_names_those_that_fit():
    asked = step(seen("152336 > 1 2 2 4 6"), played("farkle", "1 5 2 3 3 6"))
    assert (asked.text, asked.decisions) == ("Which dice did Ann keep?", ("keep 1", "keep 5"))


def test_no_keep_is_taken_from_a_count_that_is_in_doubt():
    assert isinstance(step(seen("1 2 4 6", reason=Reason.HIDDEN), played("farkle", "1 5 2 3 3 6")), Question)


@pytest.mark.parametrize(
    ("name", "before"),
    [("farkle", "1 2 3 3 4 6 / keep 1 / 5 2 3 3 4"), ("yahtzee", "1 5 2 3 3 / 1 5 2 3 3 / 1 5 2 3 3")],
)
def test_dice_that_are_only_tidied_are_no_throw(name, before):
    assert step(seen("1 5", reason=Reason.PLACED), played(name, before)) == SetAside()


@pytest.mark.parametrize("throw", ["2", "4* 2"])
def test_one_die_is_a_throw_once_the_game_allows_it_wherever_the_other_lies(throw):
    assert scored("shut-the-box", "1 1", throw, tiles="1-6", one_die=True) == "cover 2 / 2"


def test_hold_at_counts_the_dice_that_a_hold_would_keep():
    keeper = Scorekeeper(new_game("farkle", ["Ann", "Bob"]), hold_at=550)
    for throw in "4 4 4 2 3 6", "4* 4* 4* 1 5 2":
        keeper.update(seen(throw))
    assert (keeper.game.moves[-1], keeper.state()["players"][0]["score"]) == ("hold", 550)
