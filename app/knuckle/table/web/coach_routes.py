"""The page's routes for teaching the reader this table's pieces."""

from typing import Any

from fastapi import APIRouter

from knuckle.table.coach import Coach


def coach_routes(coach: Coach) -> APIRouter:
    routes = APIRouter(prefix="/api/page/teaching")

    @routes.get("")
    def status() -> dict[str, Any]:
        return coach.status()

    @routes.post("/start")
    def start() -> None:
        coach.start()

    @routes.post("/forget")
    def forget() -> None:
        coach.forget()

    return routes
