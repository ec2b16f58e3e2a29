"""The `question` event, and pages of other sites that may listen."""

from itertools import takewhile

import pytest

from knuckle.web.origins import AllowedOrigins, parse_origin
from knuckle.web.tokens import lasting_tokens
from tests.app.running import knuckle
from tests.table import support
from tests.table.support import client, events, served, throw

SITE = "http://localhost:5173"


def heard(http):
    with http.stream("GET", "/api/events", headers={"Last-Event-ID": "0"}) as response:
        return [(name, data) for _, name, data in takewhile(lambda event: event[1] != "state", events(response))]


def test_each_unsure_throw_is_one_question_when_its_turn_comes(table, http):
    throw(table, 3, [4, 2])
    throw(table, 5, 5, 5)
    table.pause(True)
    table.move("3 2")
    (_, first), _, (_, second) = all_heard = heard(http)
    assert [name for name, _ in all_heard] == ["question", "throw", "question"]
    assert (first["status"], first["reason"], first["player"]) == ("unsure", "low-confidence", "Ann")
    assert ([piece["value"] for piece in first["pieces"]], first["guesses"]) == ([3, 4], ["3 4", "3 2"])
    assert (second["status"], second["reason"], second["id"] != first["id"]) == ("unsure", "wrong-count", True)


def test_a_throw_that_waits_for_a_decision_lists_the_choices(table, http):
    table.start("shut-the-box", ["Ann"], {})
    throw(table, 2, 3)
    throw(table, 1, 1)
    name, data = heard(http)[-1]
    assert (name, data["reason"], sorted(data["guesses"])) == ("question", "decision-due", ["cover 2 3", "cover 5"])


@pytest.fixture
def shared(table, tmp_path, monkeypatch):
    """A table with tokens that allows one site, and a client that sends that site's `Origin`."""
    build_site, tokens = support.build_site, lasting_tokens(tmp_path, "play-token")
    monkeypatch.setattr(
        support, "build_site", lambda *given, **named: AllowedOrigins(build_site(*given, **named), [SITE])
    )
    with served(table, tokens=tokens) as url, client(url, tokens.play) as http:
        http.headers["Origin"] = SITE
        yield http


def test_a_named_site_may_listen_with_a_token(shared):
    with shared.stream("GET", "/api/events") as response:
        assert (response.headers["Access-Control-Allow-Origin"], next(events(response))[1]) == (SITE, "state")
    del shared.headers["Authorization"]
    asked = shared.options("/api/events", headers={"Access-Control-Request-Headers": "authorization"})
    assert (asked.status_code, "Authorization" in asked.headers["Access-Control-Allow-Headers"]) == (204, True)
    refused = shared.get("/api/state")
    assert (refused.status_code, refused.headers["Access-Control-Allow-Origin"]) == (401, SITE)


def test_it_may_do_nothing_else_and_other_sites_nothing_at_all(shared):
    refused = [shared.post("/api/moves", json={"move": "3 4"}), shared.options("/api/moves")]
    refused += [shared.get("/api/page/hello"), shared.get("/api/state", headers={"Origin": f"{SITE}0"})]
    assert {(each.status_code, each.headers.get("Access-Control-Allow-Origin")) for each in refused} == {(403, None)}
    assert shared.get("/api/state").json()["moves"] == []


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("HTTPS://Example.org:443/", "https://example.org"),
        (" http://[::1]:8080", "http://[::1]:8080"),
        ("https://würfel.example", "https://xn--wrfel-kva.example"),
    ],
)
def test_a_site_is_spelled_as_browsers_do(given, origin):
    assert parse_origin(given) == origin


@pytest.mark.parametrize("given", ["*", "null", "example.org", "https://*.example.org", "https://example.org/dice"])
def test_anything_but_one_site_is_wrong_usage(given, tmp_path):
    run = knuckle("play --camera none --allow-origin", given, "--data", tmp_path)
    assert (run.status, "https://example.org" in run.err) == (2, True)
