"""Follows a table's events, and posts them to one receiver from a thread of its own."""

import json
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from typing import Self

import httpx

from knuckle.errors import StorageError
from knuckle.table.table import Table
from knuckle.webhooks.messages import POSTED_EVENTS, message
from knuckle.webhooks.receiver import Gone, Receiver

LAST_POSTS_S = 2.0  # how long a table that is stopping waits for messages still to go


class Webhook:
    """Posts, in order, what happens inside its `with`. The stored events are its queue, so a backlog costs nothing."""

    def __init__(self, table: Table, url: httpx.URL, say: Callable[[str], object]) -> None:
        self._table, self._posted = table, table.feed.latest.revision
        self._changed, self._stopping = threading.Event(), threading.Event()
        self._receiver = Receiver(url, self._stopping.wait, say)
        self._thread = threading.Thread(target=self._run, name="webhook", daemon=True)
        self._finishing = False
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        self._stack.enter_context(self._table.feed.waking(self._changed.set))
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()
        self._finishing = True
        self._changed.set()
        self._thread.join(LAST_POSTS_S)
        with self._table.stored():  # so that the store is not closed in the middle of a read
            self._stopping.set()

    def _run(self) -> None:
        with closing(self._receiver), suppress(Gone):
            last = False
            while not last:
                self._changed.wait()
                self._changed.clear()
                last = self._finishing
                with suppress(StorageError):  # the table reports it, and the next change tries again
                    while self._post_next():
                        pass

    def _post_next(self) -> bool:
        with self._table.stored() as store:
            events = [] if self._stopping.is_set() else store.events(self._posted, self._table.feed.latest.revision, 1)
        for event in events:
            self._posted = event.id
            if event.kind in POSTED_EVENTS:
                self._receiver.deliver(message(event.kind, json.loads(event.data)))
        return bool(events)
