"""Lends a Pi camera's buffers to frames, so that a full picture is copied only if somebody looks at it."""

import threading
import weakref
from collections import deque
from collections.abc import Callable
from typing import Any

from knuckle_models.runtime import Array

MOST_LENT = 3  # the newest frame, the one being read and the one before; the camera starves without the rest


class _Loan:
    def __init__(self, request: Any) -> None:
        self._request, self._lock = request, threading.Lock()
        self._bgr: Array | None = None

    def __call__(self) -> Array:
        with self._lock:
            if self._bgr is None:
                self._bgr = self._request.make_array("main")
            return self._bgr


class Lender:
    """Every request given to `lend` is released exactly once, on the thread that calls these methods."""

    def __init__(self) -> None:
        self._lent: deque[tuple[Any, weakref.ref[_Loan]]] = deque()

    def lend(self, request: Any) -> Callable[[], Array]:
        """A function that gives the request's full picture, however late it is called."""
        self.recall(keep=MOST_LENT - 1)
        loan = _Loan(request)
        self._lent.append((request, weakref.ref(loan)))
        return loan

    def recall(self, keep: int = 0) -> None:
        """Release the oldest requests. A picture is copied out first if its frame is still held."""
        while len(self._lent) > keep:
            request, reference = self._lent.popleft()
            try:
                if (loan := reference()) is not None:
                    loan()
            finally:
                request.release()
