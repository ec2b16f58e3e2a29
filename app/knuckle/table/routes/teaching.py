"""The page's routes for teaching the reader this table's pieces."""

from typing import Any

from fastapi import APIRouter

from knuckle.table.teacher import Teacher


def teacher_routes(teacher: Teacher) -> APIRouter:
    routes = APIRouter(prefix="/api/page/teaching")

    @routes.get("")
    def status() -> dict[str, Any]:
        return teacher.status()

    @routes.post("/start")
    def start() -> None:
        teacher.start()

    @routes.post("/forget")
    def forget() -> None:
        teacher.forget()

    return routes
