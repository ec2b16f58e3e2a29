"""The page's Undo and Redo."""

import json
import random
from contextlib import closing, suppress

import pytest

from knuckle.errors import Conflict
from knuckle.table.store import Store
from knuckle.table.table import Table
from knuckle_rules import RulesError
from tests.table.support import calls, question, state, throw, view


def shown(table):
    """All that the page shows of the game, but for what Redo would do."""
    return view(table)["game"] | {"redo": None}


def play_some(table):
    throw(table, 3, 4)
    throw(table, 2, 6)
    table.move("hold")
    throw(table, 4, 5)


@pytest.mark.parametrize(
    ("change", "what"),
    [
        (lambda table: throw(table, 5, 6), "Bob's throw of 5 6"),
        (lambda table: table.move("hold"), "Bob's hold"),
        (lambda table: table.move("join Cy"), "“join Cy”"),
        (lambda table: table.move("undo"), "taking out move 4 (4 5)"),
        (lambda table: table.edit("delete", 1), "taking out move 1 (3 4)"),
        (lambda table: table.edit("correct", 2, "1 6"), "correcting move 2 from 2 6 to 1 6"),
        (lambda table: table.edit("insert", 2, "hold"), "putting in move 2 (hold)"),
        (lambda table: throw(table, 2, [5, 3]), "the throw that waits"),
        (lambda table: table.rematch(), "the rematch"),
        (lambda table: table.start("tali", ["Cy"], {}), "starting tali"),
    ],
)
def test_undo_takes_back_the_last_thing_done_and_says_what_it_was(table, change, what):
    play_some(table)
    before = shown(table)
    change(table)
    after = shown(table)
    assert after["undo"] == what
    table.undo()
    assert (shown(table), view(table)["game"]["redo"], calls(table)) == (before, what, [f"Undone: {what}"])
    table.redo()
    assert shown(table) == after


def test_undoing_an_answer_brings_back_the_question_and_its_queue_and_nothing_is_learnt_from_it(table, store):
    throw(table, 2, [5, 3])
    throw(table, 4, 6)
    table.press_hold()
    before = shown(table)
    table.answer(question(table)["arrival"], "2 3")
    assert (state(table)["moves"], len(list(store.settled_throws()))) == (["2 3", "4 6", "hold"], 1)
    table.undo()
    assert (shown(table), list(store.settled_throws())) == (before, [])


def test_a_new_move_leaves_nothing_to_redo_but_a_pause_does_not(table):
    play_some(table)
    table.undo()
    table.pause(True)
    table.pause(False)
    assert view(table)["game"]["redo"] == "Bob's throw of 4 5"
    throw(table, 2, 2)
    with pytest.raises(Conflict, match="nothing to redo"):
        table.redo()


def test_undo_outlasts_a_restart_and_stops_at_the_game_that_the_table_started_with(table, tmp_path):
    throw(table, 3, 4)
    with closing(Store(tmp_path)) as store:
        again = Table(store)
        again.resume()
        again.undo()
        assert state(again)["moves"] == []
        with pytest.raises(Conflict, match="nothing to undo"):
            again.undo()


def mirror(moves, event):
    """Keeps a list of moves from the events alone, as another program would."""
    data = json.loads(event.data)
    if event.kind == "correction":
        verb, _, *move = data["move"].split(" ", 2)
        at = data["move_number"] - 1
        moves[at : at + (verb != "insert")] = move
    elif event.kind == "throw":
        moves.append(data["move"])


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_changes_is_undone_and_redone_exactly_and_programs_can_follow(table, store, seed):
    chance, steps = random.Random(seed), [shown(table)]

    def any_throw():
        return f"{chance.randint(1, 6)} {chance.randint(2, 6)}"

    changes = [
        lambda: throw(table, *map(int, any_throw().split())),
        lambda: throw(table, 2, [5, 3]),
        lambda: table.move(any_throw()),
        lambda: table.move("hold"),
        lambda: table.move(f"delete {chance.randint(1, 9)}"),
        lambda: table.move(f"{chance.choice(['correct', 'insert'])} {chance.randint(1, 9)} {any_throw()}"),
        lambda: question(table) and table.answer(question(table)["arrival"], None),
    ]
    for _ in range(40):
        with suppress(RulesError):
            chance.choice(changes)()
        if shown(table) != steps[-1]:
            steps.append(shown(table))
    assert len(steps) > 15
    moves = state(table)["moves"]
    for turn, expected in [(table.undo, each) for each in steps[-2::-1]] + [(table.redo, each) for each in steps[1:]]:
        heard = store.last_event()
        turn()
        assert shown(table) == expected
        for event in store.events(heard, store.last_event(), 100):
            mirror(moves, event)
        assert moves == state(table)["moves"]
