"""A rendered clip of each kind of piece, scored through its game by `knuckle replay` and by the live table."""

from contextlib import closing
from dataclasses import dataclass, field

import pytest

from knuckle.table.store import Store
from knuckle.table.table import Table
from knuckle_training.render.film import Film
from knuckle_vision.recorder import Recorder
from knuckle_vision.video import Video
from tests.app.running import knuckle
from tests.table.footage import projected
from tests.table.support import question, state
from tests.training.staging import UNSEEN

FPS = 8


@dataclass
class Match:
    kind: str
    game: str
    throws: list[list]
    scores: list[int]
    options: dict = field(default_factory=dict)
    most_questions: int = 0


MATCHES = [
    Match("poker", "poker-dice", [["9", "9", "k", "k", "k"]], [0, 0]),
    Match("tessera", "tali", [[1, 3, 4, 6]], [1, -1], {"pieces": "tessera"}),
    Match("d4", "tali", [[1, 2, 3, 4]], [1, -1], {"pieces": "d4"}),
    Match("stick", "senet-throw", [[0, 1, 1, 1], [0, 0, 1, 1]], [3, 2], most_questions=1),  # one lies on another
    Match("ur", "ur-throw", [[0, 0, 1, 1], [0, 1, 1, 1]], [2, 3]),
    Match("astragalus", "oracle", [[3, 3, 4, 4, 4]], [0, 0]),
]


def shoot(match, path):
    film = Film(match.kind, len(match.throws[0]), UNSEEN, (720, 720))
    film.wait(0.5)
    for number, values in enumerate(match.throws):
        if number:
            film.collect()
            film.wait(0.5)
        film.throw(values)
        film.wait(2)
    with Recorder(path, FPS, threads=1) as recorder:
        for time_s, bgr in film.frames(FPS):
            recorder.write(bgr, time_s)


def scores(game_state):
    return [player["score"] for player in game_state["players"]]


@pytest.mark.parametrize("match", MATCHES, ids=lambda match: match.kind)
def test_a_clip_is_read_right_and_scored(match, tmp_path):
    shoot(match, clip := tmp_path / "throws.mp4")
    options = "".join(f" --set {name}={value}" for name, value in match.options.items())
    run = knuckle(f"replay --json --threads 1 --game {match.game} --players Ann,Bob{options}", clip)
    assert (run.throws, scores(run.rows[-1])) == (match.throws, match.scores)
    assert sum(row.get("status") == "unsure" for row in run.rows) <= match.most_questions

    with closing(Store(tmp_path)) as store, Video(clip, threads=1) as video:
        table = Table(store)
        table.start(match.game, ["Ann", "Bob"], match.options)
        with projected(table, tmp_path) as projector:
            projector.show((frame.bgr for frame in video), 1 / FPS)
        for _ in range(match.most_questions):
            if asked := question(table):
                table.answer(asked["arrival"], " ".join(map(str, match.throws[len(state(table)["moves"])])))
        thrown = [sorted(move.split()) for move in state(table)["moves"]]
        assert thrown == [sorted(map(str, values)) for values in match.throws]
        assert (scores(state(table)), question(table)) == (match.scores, None)
