"""The routes that other programs are written against, and those behind the page."""

from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import cv2
import numpy as np
import pytest

from knuckle.table.routes import streams
from knuckle.table.table import Table
from knuckle.web.changes import SEEN_HEADER
from tests.table.support import client, events, served, state, throw, until, view


def play(http, move, request=None):
    return http.post("/api/moves", json={"move": move, "id": request})


def resumed(http, last_id):
    """Everything up to the first state."""
    heard = []
    with http.stream("GET", "/api/events", headers={"Last-Event-ID": str(last_id)}) as response:
        for event in events(response):
            heard.append(event)
            if event[1] == "state":
                break
    return heard


def test_a_move_answers_with_the_new_state_and_the_history_as_it_stands(http):
    for move in "3 4", "2 2", "undo", "correct 1 5 6":
        play(http, move)
    answer = play(http, "HOLD")
    assert answer.json() == http.get("/api/state").json()
    assert answer.json() == {
        "game": "two-dice-pig",
        "players": [{"name": "Ann", "score": 11, "out": False}, {"name": "Bob", "score": 0, "out": False}],
        "to_play": "Bob",
        "turn_points": 0,
        "pot": 0,
        "over": False,
        "winners": [],
        "moves": ["5 6", "hold"],
        "paused": False,
        "waiting": 0,
    }


def test_before_a_game_is_chosen_the_state_is_empty_and_a_move_is_refused(store):
    with served(Table(store)) as url, client(url) as http:
        assert http.get("/api/state").json()["game"] is None
        assert play(http, "3").status_code == 409


def test_a_repeated_id_is_applied_once_even_when_sent_at_once(http):
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: play(http, "3 4", "first"), range(6)))
    assert [answer.json()["moves"] for answer in answers] == [["3 4"]] * 6


def test_a_refused_move_does_not_use_up_its_id(http):
    assert play(http, "hold", "a").status_code == 409
    assert play(http, "3 4", "a").json()["moves"] == ["3 4"]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b'{"move": "hold"}', 409, "Expected Ann to throw"),
        (b'{"move": "3 9"}', 400, "9"),
        (b'{"move": ""}', 400, "Expected"),
        (b'{"move": "3 4\\nhold"}', 400, "hold"),
        (b'{"move": "join \\ud800"}', 400, "Send JSON"),
        (b'{"move": 3}', 400, "Send JSON"),
        (b"\xff", 400, "Send JSON"),
        (b"[" * 9000, 400, "Send JSON"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_move_gets_a_message_and_changes_nothing(http, body, status, words):
    answer = http.post("/api/moves", content=body)
    assert answer.status_code == status
    assert words in answer.json()["message"]
    assert http.get("/api/state").json()["moves"] == []


def test_a_posted_throw_answers_the_open_question_and_a_posted_hold_waits_behind_it(table, http):
    throw(table, 2, [5, 3])
    assert play(http, "hold").json()["waiting"] == 2
    assert play(http, "2 3").json()["moves"] == ["2 3", "hold"]


def test_events_start_with_the_state_and_then_tell_of_throws_and_corrections(table, http):
    with http.stream("GET", "/api/events") as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        stream = events(response)
        heard = [next(stream)]
        for change in lambda: throw(table, 3, 4), lambda: play(http, "2 6"), lambda: play(http, "correct 1 5 6"):
            change()
            heard += islice(stream, 2)
    ids, names, (_, seen, _, typed, _, correction, last) = zip(*heard, strict=True)
    assert names == ("state", "throw", "state", "throw", "state", "correction", "state")
    assert list(ids) == sorted(set(ids))
    assert (seen["move_number"], seen["status"], seen["pieces"][0]["box"]) == (1, "ok", [20, 90, 70, 140])
    assert (typed["move_number"], typed["typed"], [piece["value"] for piece in typed["pieces"]]) == (2, True, [2, 6])
    assert correction.pop("lines")[0] == "Move 1 is now 5 6"
    assert correction == {"move": "correct 1 5 6", "move_number": 1, "made_illegal": []}
    assert last == state(table)


def test_a_listener_that_reconnects_hears_each_missed_throw_once(table, http, monkeypatch):
    monkeypatch.setattr(streams, "EVENTS_AT_ONCE", 2)
    throw(table, 3, 4)
    last_id = resumed(http, 0)[-1][0]
    for face in range(2, 7):
        throw(table, 2, face)
    heard = resumed(http, last_id)
    assert [data.get("move_number") for _, _, data in heard] == [2, 3, 4, 5, 6, None]
    assert resumed(http, heard[2][0]) == heard[3:]


@pytest.mark.parametrize("last_id", ["nonsense", 10**9, "9" * 40])
def test_an_unknown_last_event_id_starts_from_the_state(table, http, last_id):
    throw(table, 3, 4)
    assert [name for _, name, _ in resumed(http, last_id)] == ["state"]


def test_a_listener_that_goes_away_is_forgotten(table, http):
    with http.stream("GET", "/api/events") as response:
        stream = events(response)
        next(stream)
        assert table.feed.listeners == 1
    until(lambda: table.feed.listeners == 0)


@pytest.mark.parametrize("move", ["hold", "skip", "undo"])
def test_two_phones_that_tap_at_once_make_one_move(table, http, move):
    throw(table, 3, 4)
    throw(table, 2, 6)
    seen = {SEEN_HEADER: view(table)["seen"]["turn"]}
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda _: http.post("/api/page/move", json={"move": move}, headers=seen), range(2)))
    assert sorted(answer.status_code for answer in answers) == [200, 409]
    assert state(table)["moves"] == (["3 4"] if move == "undo" else ["3 4", "2 6", move])


def test_a_past_throw_shows_its_picture_with_the_reading_drawn_on(table, http):
    throw(table, 3, 4)
    arrival = http.get("/api/page/moves/1").json()["arrival"]
    jpeg = http.get(f"/api/page/arrivals/{arrival}/whole").content
    assert np.ptp(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)) > 50  # the felt itself is plain


@pytest.mark.parametrize("name", ["answers", " Answers "])
def test_a_file_cannot_be_named_over_http(table, http, tmp_path, name):
    asked = {"game": "Oracle", "players": ["Ann"], "options": {name: str(tmp_path / "answers.txt")}}
    assert http.post("/api/page/games", json=asked).status_code == 403
    assert state(table)["game"] == "two-dice-pig"


def test_the_page_offers_the_tables_own_pieces_in_games_that_can_take_them(table):
    with served(table, pieces="d4") as url, client(url) as http:
        games = http.get("/api/page/catalogue").json()
    offered = {game["name"]: o["default"] for game in games for o in game["options"] if o["name"] == "pieces"}
    assert offered == {"free": "d4", "tali": "d4", "poker-dice": "poker"}


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("games", b'{"game": "chess", "players": ["Ann"], "options": {}}'),
        ("games", b'{"game": "pig", "players": [], "options": {}}'),
        ("games", b'{"game": "pig", "players": ["\\ud800"], "options": {}}'),
        ("games", b'{"game": "pig", "players": ["Ann"], "options": {"target": "-1"}}'),
        ("games/99999999999999999999999", b"{}"),
        ("move", b'{"move": "join \\ud800"}'),
        ("move", b"[" * 9000),
        ("moves/7/correct", b'{"move": "3 4"}'),
        ("arrivals/1", b"{}"),
        ("games/9/csv", None),
        ("arrivals/99999999999999999999999/crop", None),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_bad_request_from_a_page_gets_a_message_and_changes_nothing(table, http, path, body):
    before = view(table)
    method = "POST" if body else "GET"
    answer = http.request(method, f"/api/page/{path}", content=body, headers={"Content-Type": "application/json"})
    assert 400 <= answer.status_code < 500
    assert answer.json()["message"]
    assert view(table) == before
