"""The routes behind the page. They ship with it, and may change with it."""

import threading
from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, HTTPException, Response

from knuckle.table.catalogue import catalogue
from knuckle.table.export import export, summary
from knuckle.table.options import Format
from knuckle.table.rig.pictures import drawn_on
from knuckle.table.routes.streams import page_events, stream
from knuckle.table.table import Table
from knuckle_rules.options import plain_name
from knuckle_rules.registry import describe_game

LISTED_GAMES = 100

Text = Annotated[str, Body(embed=True)]
MaybeText = Annotated[str | None, Body(embed=True)]
Seen = Annotated[int | None, Body(embed=True)]


def play_routes(table: Table) -> APIRouter:
    routes = APIRouter(prefix="/api/page")
    solving = threading.Lock()

    @routes.get("/events")
    async def events() -> Response:
        return stream(page_events(table))

    @routes.post("/move")
    def move(move: Text, seen: Seen = None) -> None:
        table.move(move, seen=seen)

    @routes.post("/hold")
    def hold() -> None:
        table.press_hold()

    @routes.post("/pause")
    def pause(paused: Annotated[bool, Body(embed=True)]) -> None:
        table.pause(paused)

    @routes.post("/arrivals/{arrival}")
    def answer(arrival: int, move: MaybeText = None) -> None:
        table.answer(arrival, move)

    @routes.get("/arrivals/{arrival}/{part}")
    def picture(arrival: int, part: Literal["whole", "crop"]) -> Response:
        with table.stored() as store:
            pictures, reading = store.picture_of(arrival)
        return Response(pictures.crop if part == "crop" else drawn_on(pictures.whole, reading), media_type="image/jpeg")

    @routes.get("/moves")
    def earlier_moves(before: int) -> list[dict[str, Any]]:
        return table.moves(before)

    @routes.get("/moves/{key}")
    def move_details(key: int) -> dict[str, Any]:
        return table.move_details(key)

    @routes.post("/moves/{key}/{verb}")
    def edit(key: int, verb: Literal["correct", "insert", "delete"], move: MaybeText = None) -> None:
        table.edit(verb, key, move or "")

    @routes.get("/advice")
    def advice() -> dict[str, Any] | None:
        with solving:  # the first to ask solves the game, and the rest find it solved
            best = table.advice()
        return asdict(best) if best else None

    return routes


def game_routes(table: Table, pieces: str | None) -> APIRouter:
    routes = APIRouter(prefix="/api/page")

    @routes.get("/catalogue")
    def offered_games() -> list[dict[str, Any]]:
        return catalogue(pieces)

    @routes.post("/games")
    def start(
        game: Text, players: Annotated[list[str], Body()], options: Annotated[dict[str, bool | str | None], Body()]
    ) -> None:
        files = {option.name for option in describe_game(game).options if option.kind == "file"}
        if files & set(map(plain_name, options)):
            raise HTTPException(403, "A file can only be named on the command line, with --set.")
        table.start(game, players, options)

    @routes.post("/rematch")
    def rematch(seen: Seen = None) -> None:
        table.rematch(seen)

    @routes.get("/games")
    def past_games() -> list[dict[str, Any]]:
        with table.stored() as store:
            return [summary(record) for record in store.games(LISTED_GAMES)]

    @routes.post("/games/{game}")
    def reopen(game: int) -> None:
        table.reopen(game)

    @routes.get("/games/{game}/{form}")
    def exported(game: int, form: Format) -> Response:
        with table.stored() as store:
            return Response(export(store, game, form), media_type="text/plain")

    return routes
