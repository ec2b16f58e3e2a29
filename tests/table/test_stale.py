"""A change from the page names what its player saw and carries an id, and listeners never keep it from the table."""

import socket
from contextlib import ExitStack, closing
from itertools import count

import pytest

from knuckle.table.routes import streams
from knuckle.table.store import Store
from knuckle.table.table import Table
from knuckle.web.changes import ID_HEADER, SEEN_HEADER
from tests.table.support import PATIENCE_S, client, served, state, throw, until, view

IDS = count()

# A route, its body and its scope, in a game whose moves are "3 4" and "2 6" and where a third throw is asked about.
CHANGES = {
    "throw": ("move", {"move": "5 5"}, "turn"),
    "hold key": ("hold", {}, "turn"),
    "undo": ("undo", {}, "turn"),
    "rematch": ("rematch", {}, "turn"),
    "answer": ("arrivals/3", {"move": "2 3"}, "moves"),
    "correct": ("moves/2/correct", {"move": "5 5"}, "edits"),
    "delete": ("moves/2/delete", {}, "edits"),
    "pause": ("pause", {"paused": True}, "game"),
    "start": ("games", {"game": "pig", "players": ["Cy"], "options": {}}, "game"),
}


def rematch_and_play(table):
    table.rematch()
    throw(table, 3, 4)
    throw(table, 2, 6)


# What another phone does meanwhile, and the scopes that it leaves as they were.
MEANWHILE = {
    "throws on": (lambda table: throw(table, 4, 4), {"game", "edits", "moves"}),
    "skips": (lambda table: table.move("skip"), {"game", "edits"}),
    "corrects": (lambda table: table.edit("correct", 1, "4 4"), {"game"}),
    "undoes": (lambda table: table.undo(), {"game"}),
    "starts a rematch": (rematch_and_play, set()),
}


def send(http, path, body, seen, change=None):
    return http.post(f"/api/page/{path}", json=body, headers={SEEN_HEADER: seen, ID_HEADER: change or str(next(IDS))})


def test_a_change_is_refused_just_when_what_it_depends_on_has_changed(table, http):
    for change, (path, body, scope) in CHANGES.items():
        for other, (meanwhile, unchanged) in MEANWHILE.items():
            table.start("two-dice-pig", ["Ann", "Bob"], {"roll-off": False, "entry": 0})
            for values in (3, 4), (2, 6), (2, [5, 3]):
                throw(table, *values)
            seen, asked = view(table)["seen"][scope], view(table)["game"]["question"]["arrival"]
            meanwhile(table)
            before = view(table)
            answer = send(http, path.replace("arrivals/3", f"arrivals/{asked}"), body, seen)
            assert answer.status_code == (200 if scope in unchanged else 409), (change, other)
            if scope not in unchanged:
                assert answer.json()["message"].endswith("so that tap did nothing.")
                assert view(table) == before


def test_a_tap_from_before_a_restart_is_played_once_after_it(table, tmp_path):
    throw(table, 3, 4)
    seen = view(table)["seen"]["turn"]
    for _ in range(2):
        with closing(Store(tmp_path)) as store:
            again = Table(store)
            again.resume()
            with served(again) as url, client(url) as http:
                assert send(http, "move", {"move": "2 6"}, seen, "tap").status_code == 200
            assert state(again)["moves"] == ["3 4", "2 6"]


def test_a_pause_stops_a_throw_from_the_page(table, http):
    table.pause(True)
    assert "paused" in send(http, "move", {"move": "3 4"}, view(table)["seen"]["turn"]).json()["message"]
    assert state(table)["moves"] == []


def test_only_one_hold_waits_behind_a_question(table):
    throw(table, 2, [5, 3])
    table.press_hold()
    table.move("hold")
    assert view(table)["game"]["waiting"] == ["2 5", None]


def test_the_command_that_began_a_game_resumes_its_rematch(table, store):
    def resumed():
        again = Table(store)
        again.resume_or_start("two-dice-pig", ["Ann", "Bob"], {})
        return again

    table.move("join Cy")
    table.rematch()
    table.move("3 4")
    again = resumed()
    assert view(again)["calls"][-1]["lines"][0] == "Game 2 goes on after move 1"
    again.move("leave Bob")
    again.move("leave Cy")
    assert view(resumed())["game"]["id"] == 3  # not the game that they gave up


@pytest.mark.parametrize(("path", "most"), [("/api/events", 4), ("/api/page/events?browser=one", 2)])
def test_listeners_beyond_the_limit_are_refused_and_moves_go_on(table, http, monkeypatch, path, most):
    monkeypatch.setattr(streams, "MOST_STREAMS", 4)

    def listen(stack):
        line = stack.enter_context(socket.create_connection((http.base_url.host, http.base_url.port), PATIENCE_S))
        line.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        return int(line.recv(12)[-3:])

    with ExitStack() as stack:
        assert [listen(stack) for _ in range(6)] == [200] * most + [503] * (6 - most)
        assert http.post("/api/moves", json={"move": "3 4"}).status_code == 200
        now = http.get("/api/page/view").json()
        assert now["game"]["turn_points"] == 7
        assert http.get("/api/page/view", params={"run": now["run"], "serial": now["serial"]}).status_code == 204
    with ExitStack() as stack:
        until(lambda: listen(stack) == 200)
