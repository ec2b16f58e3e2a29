"""Keeps a route to a rate by holding answers back, so that a sender who waits for each one is never refused."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.exceptions import HTTPException


class Throttle:
    """For one event loop. `things` is what the route takes, in the plural."""

    def __init__(self, things: str, per_s: float, at_once: int) -> None:
        self._refusal = f"At most {at_once} {things} may be on their way at once. Wait for an answer, and try again."
        self._step_s, self._room, self._next_s = 1 / per_s, at_once, 0.0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if self._room == 0:
            raise HTTPException(429, self._refusal)
        wait_s = max(0.0, self._next_s - time.monotonic())
        self._room, self._next_s = self._room - 1, time.monotonic() + wait_s + self._step_s
        try:
            await asyncio.sleep(wait_s)
            yield
        finally:
            self._room += 1
