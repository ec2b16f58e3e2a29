from itertools import combinations_with_replacement

import pytest

from knuckle_rules import SetupError
from tests.rules.table import played, scores, to_play

THROWS = [" ".join(faces) for faces in combinations_with_replacement("1346", 5)]


def test_free_play_announces_any_throw_and_scores_nothing():
    game = played("free")
    assert game.play("3 4 20").lines == ("Ann throws 3 4 20, total 27",)
    assert game.play("trotter side-dot touching").lines == ("Bob throws trotter side-dot touching",)
    assert (scores(game), game.over) == ([0, 0], False)


@pytest.mark.parametrize(
    ("throw", "count", "next_up"),
    [("0 0 0 0", 5, "Ann"), ("0 1 0 0", 1, "Ann"), ("1 1 0 0", 2, "Bob"), ("1 1 0 1", 3, "Bob"), ("1 1 1 1", 4, "Ann")],
)
def test_senet_throws_again_on_a_1_a_4_or_none(throw, count, next_up):
    game = played("senet-throw", throw)
    assert (scores(game)[0], to_play(game)) == (count, next_up)


def test_ur_counts_marked_tips_and_a_0_loses_the_turn():
    game = played("ur-throw", "1 0 1 1")
    assert "loses the turn" in game.play("0 0 0 0").lines[0]
    assert (scores(game), to_play(game)) == ([3, 0], "Ann")


def test_each_throw_of_the_oracle_has_its_own_answer_marked_as_modern():
    game = played("oracle", players="Ann")
    answers = {game.play(throw).lines[0] for throw in THROWS}
    assert len(answers) == 56
    assert all("modern" in answer for answer in answers)


def test_the_oracle_reads_a_users_answers_whatever_the_order_of_the_faces(tmp_path):
    path = tmp_path / "Mine.txt"
    path.write_text("".join(f"{throw[::-1]}\tNo. {n} # déjà vu\r\n" for n, throw in enumerate(THROWS)), "utf-16")
    assert played("oracle", answers=path).play("1 1 3 1 1").lines == ("The oracle answers Ann: No. 1 # déjà vu",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 1 1 1 1: Yes", "no answer for 1 1 1 1 3 or 54 other"),
        ("1 1 1 1 3: Yes\n3 1 1 1 1: No", "line 2: 1 1 1 1 3 already"),
        ("1 1 1 1 1:", "line 1: expected five faces"),
        ("\nprivate words", "line 2: expected five faces"),
    ],
)
def test_a_faulty_answers_file_is_explained_but_never_quoted(tmp_path, text, message):
    path = tmp_path / "answers.txt"
    path.write_text(text)
    with pytest.raises(SetupError, match=message) as refusal:
        played("oracle", answers=path)
    assert "private words" not in str(refusal.value)
