"""The Pi camera, against a fake that is itself checked against picamera2."""

import importlib
import importlib.util
import inspect
import os
import socket
import sys
from functools import partial
from types import SimpleNamespace
from unittest.mock import MagicMock, patch

import pytest

from knuckle_vision.cameras import Camera, CameraError, open_camera
from knuckle_vision.cameras.pi import pi_feed
from tests.vision.cameras import fake_picamera2
from tests.vision.cameras.devices import PATIENCE_S, next_fault, next_frame, wait_until

ONLY_ON_A_PI = "libcamera videodev2 prctl piexif simplejpeg pidng pidng.camdefs pidng.core pykms".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def real():
    if importlib.util.find_spec("picamera2") is None:
        pytest.skip("needs picamera2, which scripts/test installs with --no-deps")
    stubs = {name: MagicMock() for name in ONLY_ON_A_PI}
    sys.modules.update(stubs)
    try:
        return importlib.import_module("picamera2")
    finally:
        for name in [name for name in sys.modules if name in stubs or name.partition(".")[0] == "picamera2"]:
            del sys.modules[name]


@pytest.mark.parametrize("name", ["Picamera2", "CompletedRequest"])
def test_the_fake_has_the_real_signatures(real, name):
    fake, genuine = getattr(fake_picamera2, name), getattr(real, name)
    members = [member for member in vars(fake) if not member.startswith("_") and member != "board"]
    for member in members + ["__init__"] * (name == "Picamera2"):
        ours, theirs = (inspect.getattr_static(owner, member) for owner in (fake, genuine))
        assert type(ours) is type(theirs), member
        if not isinstance(ours, property):
            assert list(inspect.signature(ours).parameters) == list(inspect.signature(theirs).parameters), member


def test_the_real_picamera2_accepts_our_configuration_on_a_pi_4(real, pi):
    create = fake_picamera2.Picamera2.create_video_configuration
    spying = patch.object(fake_picamera2.Picamera2, create.__name__, autospec=True, side_effect=create)
    with spying as spy, open_camera("pi") as camera:
        next_frame(camera)

    class Pi4(real.Picamera2):
        platform, sensor_format = real.Platform.VC4, "SRGGB10_CSI2P"
        camera, camera_controls = object(), {}

        def __init__(self):
            self.camera_properties_ = {"ColorFilterArrangement": 0}

        def __del__(self):
            pass

    libcamera = real.Picamera2.configure.__globals__["libcamera"]
    with (
        patch.object(libcamera._libcamera, "ColorSpace", MagicMock),
        patch.object(libcamera._libcamera, "Transform", MagicMock),
    ):
        configuration = Pi4().create_video_configuration(**spy.call_args.kwargs)
        Pi4().check_camera_config(configuration)
    assert configuration["main"]["size"] == configuration["sensor"]["output_size"] == (2304, 1296)


@pytest.mark.parametrize(
    ("sensor", "size", "bit_depth"),
    [("imx708", (2304, 1296), 10), ("imx219", (1640, 1232), 10), ("imx477", (2028, 1520), 12)],
)
def test_the_sensor_mode_sees_the_whole_field(pi, sensor, size, bit_depth):
    pi.board.sensor = sensor
    with open_camera("pi") as camera:
        assert next_frame(camera).bgr.shape[1::-1] == size
    assert pi.board.opened[0].config["sensor"] == {"output_size": size, "bit_depth": bit_depth}


def test_the_gate_gets_its_thumbs_without_a_full_picture_being_copied(pi):
    frames = pi_feed(50, None)
    for _ in range(20):
        assert next(frames).thumb.any()
    assert pi.board.opened[0].copies == {"main": 0, "lores": 20}
    frames.close()


@pytest.mark.parametrize("old_version", [False, True])
@pytest.mark.parametrize("sensor", ["imx708", "imx219"])
def test_exposure_white_balance_and_any_focus_are_locked_once_settled(pi, sensor, old_version):
    pi.board.sensor, pi.board.old_version = sensor, old_version
    frames = pi_feed(50, None)
    for _ in range(fake_picamera2.FPS * 2):
        next(frames)
    frames.close()
    controls = pi.board.opened[0].controls
    assert (controls["ExposureTime"], controls["AnalogueGain"]) == (10_000, pytest.approx(2.8))
    assert (controls["AwbEnable"], controls["ColourGains"]) == (False, (2, 1.5))
    assert (controls.get("AfMode"), controls.get("LensPosition")) == ((0, 3) if sensor == "imx708" else (None, None))


def test_over_plain_felt_the_focus_is_locked_only_once_there_is_something_to_focus_on(pi):
    def focus_after(seconds):
        for _ in range(fake_picamera2.FPS * seconds):
            next(frames)
        controls = pi.board.opened[0].controls
        assert controls["ExposureTime"] == 10_000
        return controls["AfMode"], controls.get("LensPosition")

    pi.board.plain_felt, frames = True, pi_feed(50, None)
    assert focus_after(8) == (fake_picamera2.AF_CONTINUOUS, None)
    pi.board.plain_felt = False
    assert focus_after(4) == (fake_picamera2.AF_MANUAL, 3)
    frames.close()


@pytest.fixture
def really_busy(real, monkeypatch):
    """The real picamera2, over a libcamera whose one camera is in use."""
    held = MagicMock(id="/base/imx708@1a", properties={}, **{"acquire.side_effect": RuntimeError(fake_picamera2.BUSY)})
    monkeypatch.setattr(real.Picamera2, "_cm", MagicMock(cms=SimpleNamespace(cameras=[held])))
    monkeypatch.setattr(real.Picamera2, "_initialize_camera", lambda self: setattr(self, "camera", held))
    monkeypatch.setitem(sys.modules, "picamera2", real)


@pytest.fixture
def busy(pi):
    pi.board.in_use = True


@pytest.mark.skipif(sys.platform != "linux", reason="picamera2 needs Linux")
@pytest.mark.parametrize("library", ["busy", "really_busy"])
def test_a_busy_camera_is_named_and_trying_again_leaves_no_file_open_and_logs_nothing(library, request, caplog):
    request.getfixturevalue(library)
    before = len(os.listdir("/proc/self/fd"))  # noqa: PTH208
    for _ in range(100):
        with pytest.raises(CameraError, match="in use by another program"):
            next(pi_feed(50, None))
    assert len(os.listdir("/proc/self/fd")) < before + 20  # noqa: PTH208 - other tests' threads may open a few
    assert not caplog.records


@pytest.mark.parametrize("source", ["pi", "auto"])
def test_the_module_is_chosen_though_a_webcam_has_a_lower_number(pi, source):
    pi.board.has_webcam = True
    with open_camera(source) as camera:
        next_frame(camera)
    assert [opened.model for opened in pi.board.opened] == ["imx708"]


@pytest.mark.parametrize(
    ("hardware", "words"),
    [
        ({"sensor": None}, "No Pi camera was found"),
        ({"sensor": None, "has_webcam": True}, "No Pi camera was found"),
        ({"in_use": True}, "systemctl stop knuckle"),
        ({"in_use": True, "old_version": True}, "systemctl stop knuckle"),
    ],
)
def test_a_camera_that_is_missing_or_busy_is_explained(pi, hardware, words):
    vars(pi.board).update(hardware)
    with open_camera("pi") as camera:
        assert next_fault(camera, words)


@pytest.mark.parametrize(
    ("fault", "words"), [("ImportError", "not installed"), ("ValueError('dtype size changed')", "another numpy")]
)
def test_a_picamera2_that_does_not_import_is_explained(monkeypatch, tmp_path, fault, words):
    (tmp_path / "picamera2.py").write_text(f"raise {fault}")
    monkeypatch.syspath_prepend(tmp_path)
    with open_camera("pi") as camera:
        assert "install-pi" in str(next_fault(camera, words))


@pytest.mark.skipif(sys.platform != "linux", reason="systemd")
def test_a_driver_that_hangs_in_the_kernel_has_systemd_restart_the_table(pi, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # a socket's path has to be short
    monkeypatch.setattr("knuckle_vision.cameras.camera.CLOSE_S", 0.1)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notify")
        systemd.settimeout(PATIENCE_S)
        monkeypatch.setenv("NOTIFY_SOCKET", "notify")
        with Camera("The Pi camera", partial(pi_feed, 50), hung_s=0.5) as camera:
            next_frame(camera)
            pi.board.kernel_answers.clear()
            pi.plug(False)
            next_fault(camera, "has hung")
            assert systemd.recv(100) == b"WATCHDOG=trigger"
    assert pi.in_use  # closing did not wait for the driver
    pi.board.kernel_answers.set()
    wait_until(lambda: not pi.in_use)
