import pytest

from tests.vision.cameras.devices import Pi, Stream, Webcam


@pytest.fixture(autouse=True)
def no_surroundings(monkeypatch):
    for name in "NOTIFY_SOCKET", "http_proxy", "HTTP_PROXY":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("KNUCKLE_MAINS_HZ", "50")


@pytest.fixture
def pi(monkeypatch):
    device = Pi(monkeypatch)
    yield device
    device.board.kernel_answers.set()
    assert not device.board.misuse


@pytest.fixture
def webcam(monkeypatch):
    return Webcam(monkeypatch)


@pytest.fixture
def plain_webcam(monkeypatch):
    return Webcam(monkeypatch, has_mjpeg=False)


@pytest.fixture
def stream():
    with Stream() as device:
        yield device
