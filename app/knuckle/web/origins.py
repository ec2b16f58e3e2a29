"""Lets the pages of named sites listen to the table, which the guard refuses to every site but its own."""

from collections.abc import Collection

import httpx
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LISTENING_PATHS = "/api/state", "/api/events", "/api/fairness"
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET",
    "Access-Control-Allow-Headers": "Authorization, Last-Event-ID",
    "Access-Control-Allow-Private-Network": "true",
}


def parse_origin(text: str) -> str:
    """A site as browsers spell it in `Origin`. Raises ValueError for anything but one whole site."""
    refusal = f"--allow-origin takes one site, such as https://example.org or http://localhost:5173, not {text!r}."
    try:
        url = httpx.URL(text.strip().lower())
    except httpx.InvalidURL as error:
        raise ValueError(refusal) from error
    if url.scheme not in ("http", "https") or not url.host or {"*", "%"} & set(url.host) or url.userinfo:
        raise ValueError(refusal)
    origin = f"{url.scheme}://{url.netloc.decode()}"
    if url.raw_path != b"/":
        raise ValueError(f"Browsers cannot tell the pages of a site apart, so give --allow-origin {origin}")
    return origin


class AllowedOrigins:
    """Goes round the guard, which still asks for the token. Nothing that changes the game is let through."""

    def __init__(self, app: ASGIApp, origins: Collection[str]) -> None:
        self._app, self._origins = app, origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        origin = Headers(scope=scope).get("origin", "")
        listens = scope["path"] in LISTENING_PATHS and scope["method"] in ("GET", "OPTIONS")
        if origin not in self._origins or not listens:
            await self._app(scope, receive, send)
            return

        async def send_shared(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update({"Access-Control-Allow-Origin": origin, "Vary": "Origin"})
            await send(message)

        answer = Response(status_code=204, headers=_PREFLIGHT) if scope["method"] == "OPTIONS" else self._app
        headers = [(name, value) for name, value in scope["headers"] if name != b"origin"]
        await answer({**scope, "headers": headers}, receive, send_shared)
