"""The page's routes for "Meet your pieces" and "Forget what was taught". Answers and corrections need none."""

from typing import Annotated

from fastapi import APIRouter, Body, Response

from knuckle.errors import Conflict
from knuckle.table.rig.camera_loop import CameraLoop
from knuckle.table.rig.pictures import drawn_jpeg
from knuckle.table.table import Table
from knuckle.table.teaching.teacher import Taught, Teacher
from knuckle.web.changes import Sent, SentHeaders
from knuckle_models.runtime import Array
from knuckle_vision.reading import Value

Text = Annotated[str, Body(embed=True)]


def teacher_routes(table: Table, teacher: Teacher, camera_loop: CameraLoop | None) -> APIRouter:
    routes = APIRouter(prefix="/api/page/teaching")

    def require_same_game(sent: Sent) -> None:
        """Another game may have other pieces. Learning takes too long to do under the table's lock."""
        table.once(Sent(seen=sent.seen), "game", lambda: None)

    def picture_now() -> tuple[Array, Array | None]:
        """The picture, and the tray's area in it."""
        if camera_loop is None or (frame := camera_loop.frame) is None:
            raise Conflict("The camera has not sent a picture yet.")
        tray = camera_loop.tray.profile
        return frame.bgr, tray.area if tray else None

    @routes.get("")
    def taught() -> Taught:
        return teacher.taught()

    @routes.post("/forget")
    def forget(sent: SentHeaders) -> None:
        require_same_game(sent)
        teacher.forget()

    @routes.get("/live")
    def live() -> Response:
        """With no reading drawn on, as what the table has yet to learn would only confuse."""
        return Response(drawn_jpeg(picture_now()[0], None), media_type="image/jpeg")

    @routes.post("/show")
    def show(sent: SentHeaders, value: Text) -> list[str]:
        require_same_game(sent)
        return teacher.show(*picture_now(), value)

    @routes.post("/take-back")
    def take_back(sent: SentHeaders, picture: Text) -> None:
        require_same_game(sent)
        teacher.take_back(picture)

    @routes.get("/close-up")
    def close_up(picture: str) -> Response:
        return Response(teacher.close_up(picture), media_type="image/jpeg")

    @routes.post("/unsure")
    def unsure(pictures: Annotated[list[str], Body(embed=True)]) -> list[Value]:
        return teacher.unsure_values(pictures)

    return routes
