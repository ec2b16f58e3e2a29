"""What a plugged-in game may rely on."""

import ast
from pathlib import Path

import pytest

import knuckle_rules
from knuckle_rules import Game, IllegalMove, MalformedMove, Player, Rules
from tests.rules.table import play, scores


class Countdown(Rules):
    """Three dice, then two, then one."""

    name = summary = "countdown"

    def on_turn(self):
        self.count = 3

    def on_throw(self, throw):
        self.player.score += throw.total
        self.count -= 1
        if not self.count:
            self.end_turn()


def start(**declared):
    return Game(type("Plugged", (Countdown,), declared)([Player("Ann"), Player("Bob")], {}))


def test_the_count_may_change_within_a_turn():
    game = start()
    play(game, "1 2 3 / 4 5")
    assert (game.expects().count, game.expects().counts) == (1, (1,))
    with pytest.raises(IllegalMove, match="must list 1 now"):
        game.play("1 2 3")
    with pytest.raises(MalformedMove, match=r"has 4 values\. Expected a throw of one value"):
        game.play("1 2 3 4")
    play(game, "6 / 1 1 1 / correct 2 1 1")
    assert scores(game) == [14, 3]
    assert [move.move for move in game.play("delete 1").made_illegal] == ["1 1", "6"]


def test_any_die_has_its_faces_and_its_odds():
    game = start(pieces="d20")
    play(game, "20 1 13")
    assert (scores(game), len(game.expects().values), game.odds().to_dict()["totals"]["40"]) == ([34, 0], 20, 1 / 400)
    with pytest.raises(MalformedMove, match=r"'21' is not a face .* \(1 to 20\)"):
        game.play("21 1")


def test_a_taught_kind_takes_the_faces_that_the_game_declares():
    game = start(pieces="chess", piece_values=("king", "black-pawn", 0, 3))
    assert (game.play("KING Black Pawn 3").move, scores(game)) == ("king black-pawn 3", [3, 0])
    assert game.odds().to_dict()["mean"] == 1.5
    with pytest.raises(MalformedMove, match="Did you mean king"):
        game.play("kong 3")


def test_a_taught_kind_with_no_declared_faces_takes_any_word():
    game = start(pieces="runes")
    assert (game.play("fehu 7 uruz").move, game.expects().values) == ("fehu 7 uruz", ())
    assert game.odds().notes == ("The odds of the kind runes are not known.",)


@pytest.mark.parametrize("game", ["yahtzee", "farkle"])
def test_a_built_in_game_needs_only_the_public_names(game):
    sources = (Path(knuckle_rules.__file__).parent / "games" / game).glob("*.py")
    nodes = [node for source in sources for node in ast.walk(ast.parse(source.read_text("utf-8")))]
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.module.startswith("knuckle")]
    others = [node for node in imports if not node.module.startswith(f"knuckle_rules.games.{game}")]
    assert {node.module for node in others} == {"knuckle_rules"}
    assert {name.name for node in others for name in node.names} <= set(knuckle_rules.__all__)
