"""A phone that scans the camera's QR code, with a clip in front of its lens."""

import re
from contextlib import contextmanager

import cv2
from typer.testing import CliRunner

from knuckle.web.addresses import lasting_host
from tests.app.running import APP
from tests.browser.chromium import SMALL_AND_LARGE, chromium

FPS = 30  # at which Chromium plays a file of JPEGs, over and over


def write_film(path, pictures):
    with path.open("wb") as film:
        for bgr in pictures:
            film.write(cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes())
    return path


def camera_link(data, url):
    """What the third QR code says, for the table that is served at `url` from the folder `data`."""
    flags = ["--lan", "--addresses", "--camera", "browser", "--data", str(data), "--port", url.rpartition(":")[2]]
    link = re.search(r"To be the camera: http://[^:]+(\S+)", CliRunner().invoke(APP, ["play", *flags]).stdout)
    return f"http://{lasting_host()}{link[1]}"


@contextmanager
def phone_filming(film):
    """A page whose owner allows the camera and gets past the warning. The table's name leads to this computer."""
    flags = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={film}",
        f"--host-resolver-rules=MAP {lasting_host()} 127.0.0.1",
        "--no-proxy-server",
    ]
    with (
        chromium(*flags) as browser,
        browser.new_context(**SMALL_AND_LARGE["small"], ignore_https_errors=True) as context,
    ):
        yield context.new_page()
