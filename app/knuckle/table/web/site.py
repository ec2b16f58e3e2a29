"""Puts the routes, the page and the guard together."""

import io
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, Literal

import segno
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from knuckle.table.coach import Coach
from knuckle.table.errors import Conflict, NotFound, StorageError
from knuckle.table.rig.lookout import Lookout
from knuckle.table.table import Table
from knuckle.table.web.addresses import Links, is_own_host, lan_address
from knuckle.table.web.camera_routes import camera_routes
from knuckle.table.web.coach_routes import coach_routes
from knuckle.table.web.fairness_routes import fairness_routes
from knuckle.table.web.guard import Guard, refusal
from knuckle.table.web.page_routes import game_routes, play_routes
from knuckle.table.web.program_routes import program_routes
from knuckle.table.web.tokens import Tokens
from knuckle_calibration import CalibrationError
from knuckle_rules import IllegalMove, RulesError

STATIC = Path(__file__).parent.parent / "static"

_STATUSES = {RulesError: 400, CalibrationError: 400, NotFound: 404, IllegalMove: 409, Conflict: 409, StorageError: 507}


def build_site(
    table: Table,
    lookout: Lookout | None,
    tokens: Tokens | None = None,
    lan: bool = False,
    pieces: str | None = None,
    coach: Coach | None = None,
) -> ASGIApp:
    """`pieces` is the kind that the page offers first, in games that can be played with several."""
    site = FastAPI(openapi_url=None)
    for routes in program_routes(table), fairness_routes(table), play_routes(table), game_routes(table, pieces):
        site.include_router(routes)
    site.include_router(_door_routes(lookout, tokens, lan))
    if lookout:
        site.include_router(camera_routes(lookout))
    if coach:
        site.include_router(coach_routes(coach))
    site.mount("/static", StaticFiles(directory=STATIC))
    for error, status in _STATUSES.items():
        site.add_exception_handler(error, partial(_refuse, status))
    site.add_exception_handler(HTTPException, partial(_refuse, 400))
    site.add_exception_handler(RequestValidationError, lambda *_: refusal(400, "The request is not understood."))
    return Guard(site, tokens, lan)


def _refuse(status: int, _: Request, error: Exception) -> Response:
    return refusal(error.status_code, error.detail) if isinstance(error, HTTPException) else refusal(status, error)


def _door_routes(lookout: Lookout | None, tokens: Tokens | None, lan: bool) -> APIRouter:
    """The pages, and the links that let others in."""
    routes = APIRouter()

    def links_for(request: Request) -> Links:
        if not request.state.may_play:
            raise HTTPException(403, "Only players can invite others.")
        url = request.base_url
        if lan and is_own_host(url.hostname or "", lan=False):  # "localhost" would lead a phone to itself
            url = url.replace(hostname=lan_address() or url.hostname)
        return Links.at(str(url).rstrip("/"), tokens)

    @routes.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> Response:
        return FileResponse(STATIC / "index.html")

    @routes.get("/overlay")
    async def overlay() -> Response:
        return FileResponse(STATIC / "overlay.html")

    @routes.get("/api/page/hello")
    async def hello(request: Request) -> dict[str, Any]:
        may_play = request.state.may_play
        links = asdict(links_for(request)) if may_play else None
        return {"may_play": may_play, "camera": lookout is not None, "lan": lan, "links": links}

    @routes.get("/api/page/qr/{link}")
    def qr_code(request: Request, link: Literal["play", "view"]) -> Response:
        picture = io.BytesIO()
        segno.make_qr(getattr(links_for(request), link)).save(picture, kind="png", scale=8, border=3)
        return Response(picture.getvalue(), media_type="image/png")

    return routes
