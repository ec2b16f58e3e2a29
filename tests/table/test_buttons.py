"""Holding without a screen."""

import os
import sys
from pathlib import Path

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from knuckle.errors import AppError
from knuckle.table.rig.buttons import EV_KEY, KEY_EVENT, gpio_button, listen_to_keyboard
from tests.table.support import client, playing, state, until

KEY_SPACE = 57
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices")


@pytest.fixture
def pins(monkeypatch):
    factory = MockFactory()
    monkeypatch.setattr(Device, "pin_factory", factory)
    yield factory
    factory.close()


def test_a_gpio_button_holds_once_a_press(table, pins):
    table.move("3 4")
    with gpio_button(17, table.press_hold):
        pins.pin(17).drive_low()
        table.move("2 6")
        pins.pin(17).drive_high()
    assert state(table)["moves"] == ["3 4", "hold", "2 6"]


def test_a_pin_that_does_not_exist_is_named(table, pins):
    with pytest.raises(AppError, match="GPIO 99 cannot be used"), gpio_button(99, table.press_hold):
        pass


@on_linux
def test_a_keyboard_plugged_in_later_holds_once_for_a_key_that_is_kept_down(tmp_path):
    device, presses, notices = tmp_path / "event0", [], []
    listen_to_keyboard(device, lambda: presses.append(True), notices.append)
    assert "cannot be read" in until(lambda: notices)[0]
    os.mkfifo(device)
    with device.open("wb") as keyboard:
        for kind, value in (EV_KEY, 1), (0, 0), (EV_KEY, 2), (EV_KEY, 2), (EV_KEY, 0):
            keyboard.write(KEY_EVENT.pack(0, 0, kind, KEY_SPACE, value))
        device.unlink()
    until(lambda: None in notices and notices[-1] is not None)  # it has been read to its end, and is unplugged
    assert presses == [True]


def test_an_ordinary_file_is_not_taken_for_a_keyboard():
    with pytest.raises(AppError, match="not an input device"):
        listen_to_keyboard(Path(__file__), print, print)


@on_linux
def test_enter_in_the_terminal_holds(tmp_path):
    keyboard, terminal = os.openpty()
    game = "simple-pig", "--players", "Ann,Bob", "--data", tmp_path
    with playing(*game, terminal=terminal) as (_, url), client(url) as http:
        http.post("/api/moves", json={"move": "5"})
        os.write(keyboard, b"\n")
        until(lambda: http.get("/api/state").json()["moves"] == ["5", "hold"])
    os.close(keyboard)
    os.close(terminal)
