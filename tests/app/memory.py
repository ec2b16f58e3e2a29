"""Runs the `knuckle` command in a process of its own, to see how much memory it takes."""

import os
import subprocess
import sys

import pytest

from tests.app.running import Run

# A child's `ru_maxrss` starts from its parent's, and this figure does not.
_PROGRAM = """
import atexit, pathlib, re, knuckle.cli
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1]))
knuckle.cli.main()
"""


def peak_mb(*arguments):
    """The run, and the most memory that it held."""
    if sys.platform != "linux":
        pytest.skip("memory is measured on Linux")
    usual = {name: value for name, value in os.environ.items() if not name.startswith("MALLOC_")}
    command = [sys.executable, "-c", _PROGRAM, *map(str, arguments)]
    result = subprocess.run(command, env=usual, capture_output=True, text=True, timeout=600)
    *lines, peak_kb = result.stdout.splitlines()
    return Run(result.returncode, "\n".join(lines), result.stderr), int(peak_kb) * 1024 / 10**6
