"""Every kind of camera, each showing SCENE. Each has a `source` for `open_camera`, and `in_use`."""

import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import cv2
import numpy as np

from knuckle_vision.cameras import CameraError
from knuckle_vision.media.recorder import Recorder
from tests.vision.cameras import fake_picamera2

PATIENCE_S = 60
BLUE, WHITE = (200, 60, 20), (240, 240, 240)
SCENE = np.full((180, 320, 3), BLUE, np.uint8)
SCENE[:90, 240:] = WHITE  # top right
JPEG = cv2.imencode(".jpg", SCENE)[1]


def wait_until(condition):
    deadline_s = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline_s, "it never happened"
        time.sleep(0.01)
    return result


def attempt(camera):
    try:
        return camera.read(0.1)
    except CameraError as error:
        return error


def next_frame(camera):
    return wait_until(lambda: not isinstance(got := attempt(camera), CameraError) and got)


def next_fault(camera, words):
    return wait_until(lambda: isinstance(got := attempt(camera), CameraError) and words in str(got) and got)


class Pi:
    source = "pi"

    def __init__(self, monkeypatch, **hardware):
        self.board = fake_picamera2.Board(SCENE, **hardware)
        monkeypatch.setattr(fake_picamera2.Picamera2, "board", self.board, raising=False)
        monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=fake_picamera2.Picamera2))

    def plug(self, plugged):
        self.board.cable_in = plugged

    @property
    def in_use(self):
        return self.board.in_use


class Webcam:
    """Stands in for `cv2.VideoCapture`. One with MJPEG hands over undecoded frames if asked, as V4L2 does.

    As on macOS, one that is not `permitted` does not open, and its user is `asked` only from the main thread.
    """

    source = "0"

    def __init__(self, monkeypatch, has_mjpeg=True):
        self.plugged, self.in_use, self.jpeg = True, False, JPEG
        self.permitted, self.asked, self.cold_reads = True, False, 0
        self._has_mjpeg, self._settings = has_mjpeg, {}
        monkeypatch.setattr(cv2, "VideoCapture", self._open)

    def plug(self, plugged):
        self.plugged = plugged

    def _open(self, number, backend):
        self.asked |= not self.permitted and threading.current_thread() is threading.main_thread()
        self.in_use, self._settings = self.plugged and self.permitted, {}
        return self

    def isOpened(self):
        return self.in_use

    def set(self, name, value):
        if name != cv2.CAP_PROP_FOURCC or self._has_mjpeg:
            self._settings[name] = value

    def get(self, name):
        return SCENE.shape[1] if name == cv2.CAP_PROP_FRAME_WIDTH else self._settings.get(name, 0)

    def read(self):
        time.sleep(0.005)
        self.cold_reads -= 1
        if not self.plugged or self.cold_reads >= 0:
            return False, None
        return True, SCENE.copy() if self._settings.get(cv2.CAP_PROP_CONVERT_RGB, 1) else self.jpeg.reshape(1, -1)

    def release(self):
        self.in_use = False


class Stream(ThreadingHTTPServer):
    """A phone's camera app, on loopback. It may instead stall, or serve a `file`."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Pictures)
        self.source = f"http://127.0.0.1:{self.server_port}/video"
        self.plugged, self.stalled, self.file, self.viewers = True, False, None, set()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def plug(self, plugged):
        self.plugged = plugged

    @property
    def in_use(self):
        return bool(self.viewers)

    def __exit__(self, *_):
        self.plugged = False
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A viewer has hung up."""


class _Pictures(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        if not server.plugged:
            return self.send_error(503)
        self.send_response(200)
        if server.file:
            self.send_header("Content-Length", len(server.file))
            self.end_headers()
            return self.wfile.write(server.file)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        server.viewers.add(self)
        try:
            while server.plugged:
                if not server.stalled:
                    header = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % JPEG.size
                    self.wfile.write(header + JPEG.tobytes() + b"\r\n")
                time.sleep(0.005)
        finally:
            server.viewers.remove(self)

    def log_message(self, *_):
        pass


class Film:
    def __init__(self, path, frames=600, fps=10):
        self.source = str(path)
        with Recorder(path, fps, preset="ultrafast", threads=1) as recorder:
            for number in range(frames):
                recorder.write(SCENE, number / fps)

    @property
    def in_use(self):
        return any(thread.name == "camera" for thread in threading.enumerate())
