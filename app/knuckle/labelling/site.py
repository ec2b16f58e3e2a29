"""The labelling page and its routes, behind the guard. The routes are the page's own, and may change."""

from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from starlette.types import ASGIApp

from knuckle.labelling.assistant import Assistant
from knuckle.labelling.changes import Change, CropLabel
from knuckle.labelling.kinds import name_classes, typed_values
from knuckle.labelling.live import Live
from knuckle.labelling.session import Session, Stale
from knuckle.labelling.views import View, grid_view, picture_view, set_view, thumbnail
from knuckle.labelling.worklist import Pile
from knuckle.web.guard import Guard, refusal
from knuckle.web.static_files import mount_static
from knuckle.web.tokens import Tokens
from knuckle_models.card import ModelError
from knuckle_models.runtime import Array
from knuckle_training.datasets.names import kind_name
from knuckle_vision.errors import InputError
from knuckle_vision.media.pictures import check_file

STATIC = Path(__file__).parent / "static"

_STATUSES = {InputError: 400, ModelError: 400, Stale: 409}


def build_site(
    assistant: Assistant, live: Live | None = None, tokens: Tokens | None = None, lan: bool = False
) -> ASGIApp:
    site = FastAPI(openapi_url=None)
    site.add_api_route("/", lambda: FileResponse(STATIC / "index.html"), methods=["GET", "HEAD"])
    site.include_router(_label_routes(assistant, live), prefix="/api")
    site.include_router(_pixel_routes(assistant.session), prefix="/api")
    mount_static(site, STATIC)
    for error, status in _STATUSES.items():
        site.add_exception_handler(error, partial(_refuse, status))
    site.add_exception_handler(RequestValidationError, lambda *_: refusal(400, "The request is not understood."))
    return Guard(site, tokens, lan)


def _refuse(status: int, _: Request, error: Exception) -> Response:
    return refusal(status, error)


def _label_routes(assistant: Assistant, live: Live | None) -> APIRouter:
    routes, session = APIRouter(), assistant.session

    def showing(picture_id: str | None, refresh: bool = True) -> View:
        """A picture that is being worked on is not refreshed, or its values would change under the person's eyes."""
        if picture_id and refresh:
            assistant.refresh(picture_id)
        return {"picture": picture_id and picture_view(session.show(picture_id))} | summary()

    @routes.get("/set")
    def summary() -> View:
        return {"set": set_view(assistant, live)}

    @routes.get("/next")
    def next_picture() -> View:
        return showing(session.next_id())

    @routes.get("/beside")
    def beside(picture: str | None = None, step: int = 1) -> View:
        with session.lock:
            found = session.worklist.beside(session.dataset.get(picture or ""), step)
        return showing(found)

    @routes.get("/pictures/{picture_id}")
    def one_picture(picture_id: str) -> View:
        return showing(picture_id)

    @routes.post("/pictures/{picture_id}")
    def change(picture_id: str, revision: Annotated[int, Body()], change: Annotated[Change, Body()]) -> View:
        session.change(picture_id, revision, change)
        return next_picture() if change.do == "accept" else showing(picture_id, refresh=False)

    @routes.post("/pictures/{picture_id}/skip")
    def skip(picture_id: str) -> View:
        session.skip(picture_id)
        return next_picture()

    @routes.post("/pictures/{picture_id}/discard")
    def discard(picture_id: str) -> View:
        session.discard(picture_id)
        return next_picture()

    @routes.post("/undo")
    def undo() -> View:
        return showing(session.undo(), refresh=False)

    @routes.get("/crops")
    def crops(kind: str, confirmed: bool, value: str | None = None, page: Annotated[int, Query(ge=0)] = 0) -> View:
        return grid_view(session, Pile(kind, value, confirmed), page) | summary()

    @routes.post("/crops")
    def judge(verdicts: list[CropLabel]) -> View:
        session.judge(verdicts)
        return summary()

    @routes.post("/kinds")
    def name_kind(name: Annotated[str, Body()], values: str = Body(""), again: bool = Body(False)) -> View:
        kind = name if name in session.dataset.kinds else kind_name(name)
        with session.lock:
            name_classes(session.dataset, kind, typed_values(values))
        if again or kind not in assistant.pieces.split(","):
            assistant.use(kind, again)
        return summary()

    @routes.post("/snap")
    def snap() -> View:
        if live is None:
            raise InputError("There is no camera. Start `knuckle label` with --camera auto.")
        return showing(live.snap())

    return routes


def _pixel_routes(session: Session) -> APIRouter:
    routes = APIRouter()

    @lru_cache(2)
    def pixels(picture_id: str) -> Array:
        return session.dataset.load(session.picture(picture_id))

    @routes.get("/pictures/{picture_id}/file")
    def picture_file(picture_id: str) -> Response:
        check_file(path := session.dataset.path(session.picture(picture_id)))
        return FileResponse(path)

    @routes.get("/pictures/{picture_id}/crop")
    def crop(picture_id: str, box: Annotated[list[float], Query()]) -> Response:
        for label in session.picture(picture_id).labels:
            if list(label.box) == box:
                return Response(thumbnail(pixels(picture_id), label.box), media_type="image/jpeg")
        raise Stale("That box is no longer there.")

    return routes
