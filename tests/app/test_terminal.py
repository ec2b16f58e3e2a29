"""What the command does when its surroundings fail it: standard output, the console's encoding and memory."""

import io
import os
import subprocess
import sys

import cv2
import numpy as np
import pytest
import typer

from knuckle.console.streams import prepare_streams
from knuckle.web.welcome import show_qr_code
from tests.app.footage import CLIP
from tests.app.running import APP, knuckle
from tests.table.support import KNUCKLE

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, a shell or /proc")
SCORE = "score", "simple-pig", "--players", "Łukasz,骰子"
# Loads the libraries, and then leaves this many MB more.
WITH_LITTLE_MEMORY = """
import resource, sys, av, cv2, onnxruntime, psutil, knuckle.cli
limit = psutil.Process().memory_info().vms + int(sys.argv.pop(1)) * 10**6
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
knuckle.cli.main()
"""


def run(command, variables=None, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    env = os.environ | (variables or {})
    return subprocess.run(list(map(str, command)), input="3\nhold\n", encoding="utf-8", env=env, timeout=600, **streams)


def test_any_name_goes_whole_into_a_pipe_that_the_system_gives_another_encoding():
    result = run([*KNUCKLE, *SCORE], {"PYTHONIOENCODING": "cp1252"})
    assert (result.returncode, result.stderr) == (0, "")
    assert "Łukasz" in result.stdout
    assert "骰子" in result.stdout


def test_a_terminal_gets_escapes_for_what_it_cannot_show_and_no_garbled_qr_code(monkeypatch):
    class Terminal(io.BytesIO):
        def isatty(self):
            return True

    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", terminal := io.TextIOWrapper(Terminal(), "latin-1"))
        patch.setattr(sys, "stderr", None)
        prepare_streams()
        show_qr_code("http://knuckle.local:8000/")
        print("Zoë Łukasz", end="", flush=True)
    assert terminal.buffer.getvalue() == b"Zo\xeb \\u0141ukasz"


@on_linux
@pytest.mark.parametrize(
    ("arguments", "redirection", "cause"),
    [
        (SCORE, ">/dev/full", "No space left"),
        ((*SCORE, "--json"), ">&-", "it is closed"),
        (("--version",), ">/dev/full", "No space left"),
        (("replay", CLIP, "--json", "--threads=1"), ">/dev/full", "No space left"),
    ],
)
def test_a_full_or_closed_standard_output_gets_one_message(arguments, redirection, cause):
    result = run(["sh", "-c", f'"$@" {redirection}', "sh", *KNUCKLE, *arguments])
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert result.stderr.startswith(f"knuckle: Standard output cannot be written: {cause}")


@on_linux
def test_a_reader_that_has_had_enough_is_no_fault():
    reading, writing = os.pipe()
    os.close(reading)
    result = run([*KNUCKLE, "--version"], stdout=writing)
    os.close(writing)
    assert (result.returncode, result.stderr) == (1, "")


@on_linux
def test_a_sound_photo_that_does_not_fit_in_memory_is_not_called_damaged(tmp_path):
    cv2.imwrite(str(tmp_path / "large.jpg"), np.zeros((10_000, 12_000), np.uint8))
    cv2.imwrite(str(tmp_path / "small.jpg"), np.zeros((100, 120), np.uint8))
    result = run([sys.executable, "-c", WITH_LITTLE_MEMORY, 300, "read", tmp_path, "--threads=1"])
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "large.jpg does not fit in this computer's free memory" in result.stderr
    assert "small.jpg" in result.stdout


def test_memory_that_runs_out_anywhere_else_gets_one_message():
    program = "import cv2, numpy, knuckle.cli as c; c.build_app = lambda: cv2.resize(numpy.ones((1, 1)), (10**8,) * 2)"
    result = run([sys.executable, "-c", f"{program}; c.main()"])
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "too little free memory" in result.stderr


def every_command(command, words=""):
    yield words
    for name, under in getattr(command, "commands", {}).items():
        yield from every_command(under, f"{words} {name}")


@pytest.mark.parametrize("words", list(every_command(typer.main.get_command(APP))))
def test_help_shows_no_value_for_a_switch_and_no_doubled_brackets(words):
    shown = knuckle(words, "--help").out
    assert "--help" in shown
    assert "<bool>" not in shown
    assert "[[" not in shown
