"""Server-sent events: the documented stream for programs, and the page's own."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from starlette.concurrency import run_in_threadpool
from starlette.responses import StreamingResponse

from knuckle.table.store import Event
from knuckle.table.table import Table

HEARTBEAT_S = 10.0  # lets both ends notice a connection that has died
EVENTS_AT_ONCE = 100
_HEARTBEAT = ":\n\n"


def stream(chunks: AsyncIterator[str]) -> StreamingResponse:
    return StreamingResponse(chunks, media_type="text/event-stream")


async def program_events(table: Table, last_seen: int | None) -> AsyncIterator[str]:
    """Every throw, question and correction after `last_seen`, once each, and after them the state that they led to."""
    async with aclosing(table.feed.follow(HEARTBEAT_S)) as snapshots:
        async for snapshot in snapshots:
            if last_seen == snapshot.revision:
                yield _HEARTBEAT
                continue
            while last_seen is not None and last_seen < snapshot.revision:
                events = await run_in_threadpool(_missed, table, last_seen, snapshot.revision)
                last_seen = events[-1].id if len(events) == EVENTS_AT_ONCE else snapshot.revision
                if events:
                    yield "".join(map(_text, events))
            yield _text(Event(snapshot.revision, "state", snapshot.state))
            last_seen = snapshot.revision


async def page_events(table: Table) -> AsyncIterator[str]:
    """The whole view after each change, so that a page which reconnects has nothing to catch up on."""
    sent = None
    async with aclosing(table.feed.follow(HEARTBEAT_S)) as snapshots:
        async for snapshot in snapshots:
            yield _HEARTBEAT if snapshot is sent else _text(Event(snapshot.revision, "view", snapshot.view))
            sent = snapshot


def _missed(table: Table, after: int, up_to: int) -> list[Event]:
    with table.stored() as store:
        return store.events(after, up_to, EVENTS_AT_ONCE)


def _text(event: Event) -> str:
    return f"id: {event.id}\nevent: {event.kind}\ndata: {event.data}\n\n"
