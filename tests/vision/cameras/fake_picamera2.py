"""A picamera2 with no Pi under it. It keeps the real signatures, and the real library's habits and hangs."""

import os
import threading
import time
from dataclasses import dataclass, field

import cv2
import numpy as np

FPS = 30
SETTLING_FRAMES, CONTROL_DELAY_FRAMES = 10, 3
STRIDE_PX = 384  # pads the small stream's rows, whatever their width
LONGEST_HANG_S = 120  # stands for "for ever", and lets a failing test end
BUSY = "Failed to acquire camera: Device or resource busy"
USB_CAMERA = {"Model": "Webcam", "Id": "/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.3:1.0-046d:0825", "Num": 0}


def mode(width, height, crop, bit_depth=10, fps=50):
    return {"size": (width, height), "crop_limits": crop, "bit_depth": bit_depth, "fps": fps}


MODES = {
    "imx708": [
        mode(1536, 864, (768, 432, 3072, 1728), fps=120),
        mode(2304, 1296, (0, 0, 4608, 2592)),
        mode(4608, 2592, (0, 0, 4608, 2592), fps=14),
    ],
    "imx219": [
        mode(640, 480, (1000, 752, 1280, 960)),
        mode(1640, 1232, (0, 0, 3280, 2464), bit_depth=8),
        mode(1640, 1232, (0, 0, 3280, 2464)),
        mode(1920, 1080, (680, 692, 1920, 1080)),
        mode(3280, 2464, (0, 0, 3280, 2464), fps=21),
    ],
    "imx477": [
        mode(1332, 990, (696, 528, 2664, 1980)),
        mode(2028, 1080, (0, 440, 4056, 2160), bit_depth=12),
        mode(2028, 1520, (0, 0, 4056, 3040), bit_depth=12),
        mode(4056, 3040, (0, 0, 4056, 3040), bit_depth=12, fps=10),
    ],
}
CONTROLS = {"ExposureTime", "AnalogueGain", "AwbEnable", "ColourGains", "AeFlickerMode", "AeFlickerPeriod"}
LENS_CONTROLS = {"AfMode", "AfRange", "LensPosition"}
AF_IDLE, AF_SCANNING, AF_FOCUSED, AF_FAILED = range(4)
AF_MANUAL, AF_CONTINUOUS = 0, 2


@dataclass
class Board:
    """The hardware, which outlasts each `Picamera2` object. A test changes it as the camera runs."""

    bgr: np.ndarray
    sensor: str | None = "imx708"
    old_version: bool = False  # 0.3.31 and its libcamera
    has_webcam: bool = False
    plain_felt: bool = False  # with nothing to focus on, autofocus fails and leaves the lens at its nearest
    cable_in: bool = True
    in_use: bool = False
    kernel_answers: threading.Event = field(default_factory=threading.Event)
    opened: list = field(default_factory=list)
    misuse: list = field(default_factory=list)  # what would have hung or starved a real camera
    frames: int = 0

    def __post_init__(self):
        self.kernel_answers.set()


class CompletedRequest:
    def __init__(self, camera, metadata):
        self._camera, self._metadata = camera, metadata

    def get_metadata(self):
        return dict(self._metadata)

    def make_array(self, name):
        if self not in self._camera.lent:
            self._camera.board.misuse.append("a buffer was read after its release")
        self._camera.copies[name] += 1
        return self._camera.buffers[name].copy()

    def release(self):
        if self not in self._camera.lent:
            self._camera.board.misuse.append("a request was released twice")
            raise RuntimeError("CompletedRequest: lock now has negative ref_count")
        self._camera.lent.remove(self)


class Picamera2:
    board: Board

    @staticmethod
    def global_camera_info():
        """Modules are listed before webcams, whatever their numbers."""
        board = Picamera2.board
        module = {
            "Model": board.sensor,
            "Id": f"/base/soc/i2c0mux/i2c@1/{board.sensor}@1a",
            "Num": int(board.has_webcam),
        }
        return [module] * bool(board.sensor) + [USB_CAMERA] * board.has_webcam

    def __init__(self, camera_num=0, verbose_console=None, tuning=None, allocator=None):
        self.board = board = Picamera2.board
        self.notifyme_r, self.notifyme_w = os.pipe()  # which a failed start leaves open
        self.notifymeread = os.fdopen(self.notifyme_r, "rb")
        if camera_num >= len(self.global_camera_info()):
            raise IndexError("list index out of range") if board.old_version else RuntimeError("No camera number")
        try:
            if board.in_use:
                raise RuntimeError(BUSY)
        except RuntimeError as busy:
            if board.old_version:
                raise RuntimeError("Camera __init__ sequence did not complete.")  # noqa: B904 - as in picamera2
            raise RuntimeError("Camera __init__ sequence did not complete.") from busy
        self.model = self.global_camera_info()[camera_num]["Model"]
        self.config, self.started, self.lent, self.copies = None, False, set(), {"main": 0, "lores": 0}
        self.controls, self._coming, self._frames, self._job_is_stuck = {}, [], 0, False
        board.in_use = True
        board.opened.append(self)

    @property
    def sensor_modes(self):
        self.config = None  # reading them reconfigures the camera
        return MODES.get(self.model, [{"format": "MJPEG"}])

    @property
    def camera_controls(self):
        return dict.fromkeys(CONTROLS | (LENS_CONTROLS if self.model == "imx708" else set()))

    def create_video_configuration(
        self,
        main={},  # noqa: B006 - as in picamera2
        lores=None,
        raw={},  # noqa: B006
        transform=None,
        colour_space=None,
        buffer_count=6,
        controls={},  # noqa: B006
        display="main",
        encode="main",
        queue=True,
        sensor={},  # noqa: B006
        use_case="video",
    ):
        main = {"format": "XBGR8888", "size": (1280, 720)} | main
        return {"main": main, "lores": lores, "sensor": sensor, "controls": controls, "buffer_count": buffer_count}

    def configure(self, camera_config=None):
        main, lores = camera_config["main"], camera_config["lores"]
        if lores["format"] != "YUV420" or any(np.greater(lores["size"], main["size"])):
            raise RuntimeError("lores stream must be YUV, and no larger than main")
        for stream in main, lores:
            stream["size"] = tuple(side - side % 2 for side in stream["size"])
        order = {"RGB888": [0, 1, 2], "BGR888": [2, 1, 0], "XBGR8888": [2, 1, 0, 0]}[main["format"]]
        yuv = cv2.cvtColor(cv2.resize(self.board.bgr, lores["size"]), cv2.COLOR_BGR2YUV_I420)
        self.buffers = {
            "main": cv2.resize(self.board.bgr[..., order], main["size"]),
            "lores": np.pad(yuv, ((0, 0), (0, -yuv.shape[1] % STRIDE_PX))),
        }
        self.config = camera_config

    def camera_configuration(self):
        return self.config

    def set_controls(self, controls):
        for name in controls.keys() - self.camera_controls:
            raise RuntimeError(f"Control {name} is not advertised by libcamera")
        self._coming.append((self._frames + CONTROL_DELAY_FRAMES, dict(controls)))

    def start(self, config=None, show_preview=False):
        if self.config is None:
            raise RuntimeError("Camera has not been configured")
        self.started = True

    def capture_request(self, wait=None, signal_function=None, flush=None):
        if len(self.lent) >= self.config["buffer_count"] - 1:
            self.board.misuse.append("the camera was starved of buffers")
        if not self.board.cable_in or self._job_is_stuck:
            self._job_is_stuck = True
            if not wait or wait is True:
                self.board.misuse.append("a capture waited for ever")
            time.sleep(0.05)
            raise TimeoutError
        time.sleep(0.002)
        self._frames += 1
        self.board.frames += 1
        while self._coming and self._coming[0][0] <= self._frames:
            self.controls = self.controls | self._coming.pop(0)[1]
        self.lent.add(request := CompletedRequest(self, self._metadata()))
        return request

    def _metadata(self):
        progress = min(self._frames / SETTLING_FRAMES, 1)
        metadata = {
            "SensorTimestamp": round((1000 + self.board.frames / FPS) * 1e9),
            "ExposureTime": self.controls.get("ExposureTime") or round(14_000 * progress),
            "AnalogueGain": self.controls.get("AnalogueGain") or 2.0,
            "ColourGains": (1 + progress, 1.5),
        }
        metadata |= {"AeLocked": progress == 1} if self.board.old_version else {"AeState": 1 + (progress == 1)}
        if self.model == "imx708":
            metadata |= self._focus(progress)
        return metadata

    def _focus(self, progress):
        if self.controls.get("AfMode") != AF_CONTINUOUS:
            return {"AfState": AF_IDLE, "LensPosition": self.controls.get("LensPosition", 1.0)}
        state, dioptres = (AF_FAILED, 11.0) if self.board.plain_felt else (AF_FOCUSED, 3.0)
        return {"AfState": state if progress == 1 else AF_SCANNING, "LensPosition": dioptres * progress}

    def cancel_all_and_flush(self):
        self._job_is_stuck = False

    def stop(self):
        if self._job_is_stuck:
            self.board.misuse.append("stop queued behind a capture that had timed out")
        self.started = False

    def close(self):
        self.stop()
        self.board.kernel_answers.wait(LONGEST_HANG_S)
        if self.lent:
            self.board.misuse.append("the camera was closed with requests unreleased")
        self.notifymeread.close()
        os.close(self.notifyme_w)
        self.board.in_use = False
