"""The routes behind the page's review of a replayed game."""

from functools import partial
from pathlib import PurePath
from typing import Any

from fastapi import APIRouter, Response

from knuckle.errors import Conflict
from knuckle.scoring.sheet import Row, player_of
from knuckle.scoring.throws import as_move
from knuckle.table.export import NOT_SCORED, rows_of
from knuckle.table.match import Match
from knuckle.table.referee import Referee
from knuckle.table.routes.page import MaybeText, changed
from knuckle.table.store import Sighting
from knuckle.table.table import Table
from knuckle.web.changes import SentHeaders
from knuckle_vision.reading import Reason

DISMISSED = 0  # a step that no move has, so that the throw is like one that was taken out


def review_routes(table: Table) -> APIRouter:
    routes = APIRouter(prefix="/api/page/review")

    @routes.get("")
    def rows() -> list[dict[str, Any]]:
        game = table.game_id
        with table.stored() as store:
            match = Match(store.game(game), store.lines(game))
            return [_view(match, row, seen) for row, seen in rows_of(store, match)]

    @routes.post("/{arrival}")
    def settle(sent: SentHeaders, arrival: int, move: MaybeText = None) -> Response:
        what = f"counting {move}" if move else "leaving a throw out"
        return changed(table, sent, "edits", partial(table.change, what, partial(_settle, arrival, move)))

    return routes


def _settle(arrival: int, line: str | None, referee: Referee) -> None:
    """Put a throw that was not scored in its place among the moves, or with None leave it out for good."""
    store, match, number = referee.store, referee.match, 1
    for row, seen in rows_of(store, match):
        if row.played:
            number += 1
        elif seen and seen.arrival == arrival:
            break
    else:
        raise Conflict("That throw has already been settled.")
    if line is None:
        store.end_wait(arrival, DISMISSED)
        referee.said.append("That throw doesn't count")
        return
    if not match.is_throw(move := match.game.normalize(line)):
        raise Conflict("Give the faces that were thrown.")
    referee.move(f"insert {number} {move}")
    store.end_wait(arrival, match.step)
    store.set_answer(match.id, match.step, move)


def _view(match: Match, row: Row, seen: Sighting | None) -> dict[str, Any]:
    played, reading = row.played, row.reading
    view: dict[str, Any] = {"doubt": _doubt(row), "answered": row.answered, "arrival": seen and seen.arrival}
    if reading:
        view |= {"time_s": reading.time_s, "file": PurePath(reading.file or "").name}
        view["move"] = view["read_as"] = as_move(reading.values, reading.contact)
    if played is None:
        return view | {"is_throw": True, "result": row.note}
    return view | {
        "key": match.keys[played.number - 1],
        "number": played.number,
        "move": played.move,
        "is_throw": played.is_throw,
        "illegal": bool(played.illegal),
        "player": player_of(match.game, played),
        "result": " · ".join(played.lines),
    }


def _doubt(row: Row) -> str | None:
    """Why a person should look at it."""
    played, reading = row.played, row.reading
    why = reading.reason.explanation if reading and isinstance(reading.reason, Reason) else None
    if played is None:
        return f"Not scored: {why or 'it does not fit the game'}." if row.note == NOT_SCORED else None
    if played.illegal:
        return f"No longer counts: {played.illegal}"
    if played.unsure:
        return f"A guess: {why or 'the video does not show this decision'}."
    return None
