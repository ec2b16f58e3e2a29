"""Changes from a page: each is made once, and only to the state that its sender saw.

`static/changes.js` sends two headers. The id stays the same when a change is sent again, and `OncePerId` then repeats
the first answer. The other names what was on the screen, in any text that the site chooses, and a route checks it
under the same lock as it makes the change.
"""

import asyncio
from collections import OrderedDict
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Header
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from knuckle.errors import Stale

ID_HEADER, SEEN_HEADER = "Idempotency-Key", "Knuckle-Seen"
KEPT_ANSWERS = 200  # a page sends one change at a time, so only the last few can come again


@dataclass(frozen=True)
class Sent:
    """What comes with a change. A program may leave out either."""

    id: str | None = None
    seen: str | None = None

    def require(self, now: object, otherwise: str) -> None:
        """Refuse the change in those words, unless its sender saw the state that is named `now`."""
        if self.seen not in (None, str(now)):
            raise Stale(otherwise)


async def _sent(
    change: Annotated[str | None, Header(alias=ID_HEADER)] = None,
    seen: Annotated[str | None, Header(alias=SEEN_HEADER)] = None,
) -> Sent:
    return Sent(change, seen)


SentHeaders = Annotated[Sent, Depends(_sent)]


class OncePerId:
    """Runs a request once for each id, and gives its answer to every repeat, even one that comes while it runs.

    A failure of the server is not kept, so a repeat tries again. Nothing outlasts a restart: a change that was made
    before one is then refused as stale, unless the site stores ids with its data.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._answers: OrderedDict[tuple[str, str], asyncio.Task[list[Message]]] = OrderedDict()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        change = Headers(scope=scope).get(ID_HEADER)
        if not change or scope["method"] != "POST":
            await self._app(scope, receive, send)
            return
        key = scope["path"], change
        if key not in self._answers:
            self._answers[key] = asyncio.create_task(self._answer(key, scope, receive))
            if len(self._answers) > KEPT_ANSWERS:
                self._answers.popitem(last=False)
        for message in await asyncio.shield(self._answers[key]):
            await send(dict(message))

    async def _answer(self, key: tuple[str, str], scope: Scope, receive: Receive) -> list[Message]:
        messages: list[Message] = []

        async def keep(message: Message) -> None:
            messages.append(message)

        try:
            await self._app(scope, receive, keep)
        finally:
            if not messages or messages[0]["status"] >= 500:
                self._answers.pop(key, None)
        return messages
