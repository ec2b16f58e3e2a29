"""The routes that other programs are written against. See docs/extend/http.md; these never change their meaning."""

import re

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, StrictInt, ValidationError
from starlette.concurrency import run_in_threadpool

from knuckle.table.routes.streams import Streams, program_events
from knuckle.table.table import Table


class MoveRequest(BaseModel):
    move: str
    id: str | StrictInt | None = None


def program_routes(table: Table, streams: Streams) -> APIRouter:
    routes = APIRouter(prefix="/api")

    @routes.get("/state")
    async def state() -> Response:
        return Response(table.feed.latest.state, media_type="application/json")

    @routes.post("/moves")
    async def moves(request: Request) -> Response:
        try:  # whatever the Content-Type, so that a bare `curl -d` works
            asked = MoveRequest.model_validate_json(await request.body())
        except ValidationError as error:
            raise HTTPException(400, 'Send JSON such as {"move": "hold", "id": "any string"}.') from error
        after = await run_in_threadpool(table.move, asked.move, None if asked.id in (None, "") else str(asked.id))
        return Response(after.state, media_type="application/json")

    @routes.get("/events")
    async def events(request: Request) -> Response:
        last_seen = request.headers.get("last-event-id", "").strip()
        return streams.open(program_events(table, int(last_seen) if re.fullmatch(r"[0-9]{1,18}", last_seen) else None))

    return routes
