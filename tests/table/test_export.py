"""What a stored game's exports say of each move."""

import csv
import json

from knuckle.table.export import export
from knuckle.table.options import Format


def test_a_move_that_names_a_player_is_theirs_and_scores_follow_corrections(table, store):
    table.start("craps", ["Ann", "Bob"], {})
    for move in "bet bob pass 5", "1 1", 'join "Mary Jo"', "leave Bob", "correct 2 3 4":
        table.move(move)
    rows = list(csv.DictReader(export(store, table.game_id, Format.CSV).splitlines()))
    history = json.loads(export(store, table.game_id, Format.JSON))["history"]
    assert [row["player"] for row in rows] == [row["player"] for row in history] == ["Bob", "Ann", "Mary Jo", "Bob"]
    assert rows[1]["scores"] == history[1]["scores"] == "Ann 0; Bob 5"
