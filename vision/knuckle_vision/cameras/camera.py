"""The one camera class. A thread drains a feed, so that a slow reader gets the newest frame and never a backlog."""

import math
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Protocol, Self

from knuckle_vision.cameras.errors import CameraError, VideoEnded
from knuckle_vision.cameras.watchdog import ask_for_restart
from knuckle_vision.media.frames import Frame

# A feed connects, yields frames as they come, and raises CameraError once it cannot. Closing it frees the device.
# The event is set when the camera is closing, so a feed that has to wait can wait on it.
Feed = Callable[[threading.Event], Generator[Frame, None, None]]

READ_TIMEOUT_S = 2.0
RETRY_S = 1.0
HUNG_S = 60.0  # every feed times out well before this, so a longer silence is a driver that has hung
CLOSE_S = 5.0
LEAST_STEP_S = 1e-4  # between two frames' times, should a clock stand still


class FrameSource(Protocol):
    """As much of a camera as a table needs."""

    def read(self) -> Frame: ...

    def close(self) -> None: ...


class Camera:
    """Open it with `with`. The device starts at the first `read`, and is connected again after every fault."""

    def __init__(self, name: str, feed: Feed, retry_s: float = RETRY_S, hung_s: float = HUNG_S) -> None:
        self.name = name
        self._feed, self._retry_s, self._hung_s = feed, retry_s, hung_s
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
        self._closing, self._changed = threading.Event(), threading.Condition()
        self._newest: Frame | None = None
        self._fault: CameraError | None = None
        self._fault_is_news = False
        self._time_s = -math.inf
        self._heard_s = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def read(self, timeout_s: float = READ_TIMEOUT_S) -> Frame:
        """The newest frame that has not been read yet. Times only go forward, across faults too.

        Raises VideoEnded after a video's last frame, and CameraError if no frame comes in time. A new fault is
        raised at once and an old one only after the wait, so a loop round `read` never spins while a camera is down.
        """
        with self._changed:
            if self._thread.ident is None:
                self._thread.start()
            self._changed.wait_for(self._has_news, timeout_s)
            if self._closing.is_set():
                raise CameraError(f"{self.name} has been closed")
            frame, self._newest = self._newest, None
            if frame is None:
                self._fault_is_news = False
                raise self._why_not()
            return frame

    def close(self) -> None:
        """Free the device. A driver that hangs is left behind, and does not keep the program from ending."""
        with self._changed:
            self._closing.set()
            self._newest = None
            self._changed.notify_all()
        if self._thread.ident is not None:
            self._thread.join(CLOSE_S)

    def _has_news(self) -> bool:
        over = isinstance(self._fault, VideoEnded) or self._closing.is_set()
        return self._newest is not None or self._fault_is_news or over

    def _why_not(self) -> CameraError:
        has_worked = self._time_s > -math.inf
        if has_worked and self._thread.is_alive() and time.monotonic() - self._heard_s > self._hung_s:
            ask_for_restart()
            return CameraError(f"{self.name} has hung; restart knuckle, and if that fails, the computer")
        if self._fault is not None:
            return type(self._fault)(*self._fault.args)  # a fresh one, since every raise lengthens a traceback
        if has_worked:
            return CameraError(f"{self.name} has stopped sending pictures; check its connection")
        return CameraError(f"{self.name} has not sent a picture yet; give it a few seconds")

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                self._drain()
            except VideoEnded as end:
                self._report(end)
                return
            except CameraError as fault:
                self._report(fault)
            except Exception as fault:  # drivers raise what they like, and the table has to outlive them
                cause = str(fault) or type(fault).__name__
                self._report(CameraError(f"{self.name} failed ({cause}); check its connection"))
            self._closing.wait(self._retry_s)

    def _drain(self) -> None:
        with closing(self._feed(self._closing)) as frames:
            for frame in frames:
                if self._closing.is_set():
                    return
                with self._changed:
                    frame.time_s = self._time_s = max(frame.time_s, self._time_s + LEAST_STEP_S)
                    self._newest, self._fault, self._fault_is_news = frame, None, False
                    self._heard_s = time.monotonic()
                    self._changed.notify_all()
        raise CameraError(f"{self.name} has stopped sending pictures; check its connection")

    def _report(self, fault: CameraError) -> None:
        with self._changed:
            self._fault_is_news |= self._fault is None or self._fault.args != fault.args
            self._fault, self._heard_s = type(fault)(*fault.args), time.monotonic()  # without the driver's objects
            self._changed.notify_all()
