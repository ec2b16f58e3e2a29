"""scripts/install-pi, with stand-ins for every program that would change the computer."""

import os
import shlex
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="a script for Raspberry Pi OS")

SCRIPT = Path(__file__).parents[2] / "scripts" / "install-pi"
# Each notes its call, and fails if $FAILING matches the start of it. `sudo` runs nothing.
PREAMBLE = """#!/bin/sh
call="${0##*/} $*"; echo "$call" >>"$HOME/calls"
case "$call" in ${FAILING:-none}*) exit 1 ;; esac
"""
SYSTEM = {
    "sudo": '[ "$1" != tee ] || cat >"$HOME/knuckle.service"',
    "systemctl": '[ "$1" != show ] || echo "${RESTARTS:-0}"',
    "dpkg": 'echo "${ARCHITECTURE:-arm64}"',
    "id": 'if [ "$1" = -u ]; then echo "${USER_ID:-1000}"; else echo ann; fi',
    "getent": '[ "$2" != gpio ]',
    "python3": "",
    "sleep": "",
}
REAL_PLAY = """[ -z "${REAL:-}" ] || [ "$1" != play ] || exec "$REAL" -c 'import knuckle.cli as c; c.main()' "$@" """
VENV = {"pip": "", "knuckle": REAL_PLAY}


class Pi:
    def __init__(self, home):
        self.home, self.root = home, home / "dice table"
        (self.root / "scripts").mkdir(parents=True)
        shutil.copy(SCRIPT, self.root / "scripts")
        for folder, programs in (home / "bin", SYSTEM), (self.root / ".venv" / "bin", VENV):
            folder.mkdir(parents=True)
            for name, body in programs.items():
                (folder / name).write_text(f"{PREAMBLE}{body}\n")
                (folder / name).chmod(0o755)

    def install(self, *options, **variables):
        variables |= {"HOME": str(self.home), "PATH": f"{self.home / 'bin'}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8"}
        command = [self.root / "scripts" / "install-pi", *options]
        return subprocess.run(command, env=variables, capture_output=True, encoding="utf-8", timeout=300)

    @property
    def calls(self):
        return (self.home / "calls").read_text()

    @property
    def unit(self):
        return dict(
            line.split("=", 1) for line in (self.home / "knuckle.service").read_text().splitlines() if "=" in line
        )


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path)


def test_it_installs_in_order_and_enables_a_unit_that_runs_the_table(pi):
    assert pi.install().returncode == 0
    steps = (
        "python3-picamera2",
        "venv --system-site-packages",
        "table[pi]",
        "doctor",
        "enable knuckle",
        "restart knuckle",
    )
    places = [pi.calls.index(step) for step in steps]
    assert places == sorted(places)
    data = str(pi.home / ".local/share/knuckle")
    program = str(pi.root / ".venv/bin/knuckle")
    assert shlex.split(pi.unit["ExecStart"]) == [program, "play", "--lan", "--no-browser", "--data", data]
    wanted = {"User": "ann", "SupplementaryGroups": "video input", "Restart": "always", "NotifyAccess": "main"}
    assert wanted.items() <= pi.unit.items()


def test_it_prints_the_same_local_address_and_qr_codes_every_time(pi):
    first, second = (pi.install(REAL=sys.executable).stdout for _ in range(2))
    assert f"http://{socket.gethostname().partition('.')[0].lower()}.local:8000/#token=" in first
    assert "\N{FULL BLOCK}" in first
    assert first == second


def test_options_reach_the_table_as_typed_and_the_camera_reaches_the_doctor(pi):
    pi.install("--camera", "1", "pig", "--players", 'Ann "100%",$am')
    assert pi.unit["ExecStart"].endswith(r'"--camera" "1" "pig" "--players" "Ann \"100%%\",$$am"')
    assert "knuckle doctor --camera 1\n" in pi.calls


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd's own checker")
def test_systemd_finds_nothing_wrong_with_the_unit(pi):
    pi.install("--players", 'Ann "100%",$am')
    check = ["systemd-analyze", "verify", "--man=no", pi.home / "knuckle.service"]
    result = subprocess.run(check, capture_output=True, text=True, timeout=300)
    assert "knuckle.service" not in result.stderr


def test_a_missing_camera_does_not_stop_the_install(pi):
    result = pi.install(FAILING="knuckle doctor")
    assert (result.returncode, "needs mending" in result.stdout) == (0, True)


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        ({"USER_ID": "0"}, "without sudo"),
        ({"ARCHITECTURE": "armhf"}, "64-bit"),
        ({"FAILING": "python3 *check_python"}, "Python 3.11"),
        ({"FAILING": "sudo apt-get update"}, "check the network"),
        ({"FAILING": "pip"}, "pip could not install"),
        ({"FAILING": "knuckle play"}, "refused these options"),
    ],
)
def test_trouble_stops_it_with_a_remedy_before_any_unit_is_written(pi, trouble, words):
    result = pi.install(**trouble)
    assert (result.returncode, words in result.stderr) == (1, True)
    assert "sudo tee" not in pi.calls


def test_a_table_that_keeps_restarting_is_not_called_installed(pi):
    result = pi.install(RESTARTS="2")
    assert (result.returncode, "journalctl" in result.stderr) == (1, True)
