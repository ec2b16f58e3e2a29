"""What a clone promises: its versions, its line endings, and its scripts on other Pythons and systems."""

import os
import platform
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
needs_a_shell = pytest.mark.skipif(sys.platform == "win32", reason="runs shell scripts")


def floors(*groups):
    """Each library's least version, or None. A line with a marker only narrows another."""
    requirements = (Requirement(line) for group in groups for line in group)
    return {
        need.name: next((Version(bound.version) for bound in need.specifier if bound.operator in (">=", "==")), None)
        for need in requirements
        if need.name != "knuckle" and not need.marker
    }


def test_every_dependency_has_a_floor():
    assert [name for name, floor in floors(PROJECT["dependencies"], *EXTRAS.values()).items() if not floor] == []


@pytest.mark.skipif("KNUCKLE_AT_FLOORS" not in os.environ, reason="for the floors of scripts/check-install")
def test_every_floor_is_the_version_being_tested():
    for name, floor in floors(PROJECT["dependencies"], EXTRAS["stl"], EXTRAS["test"]).items():
        assert Version(version(name)).release[: len(floor.release)] == floor.release, name


def complaint_about(monkeypatch, minor, system="linux", machine="x86_64", bits=64):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, minor, 0))
        patch.setattr(sys, "platform", system)
        patch.setattr(sys, "maxsize", 2 ** (bits - 1) - 1)
        patch.setattr(platform, "machine", lambda: machine)
        patch.setattr("sysconfig.get_config_var", lambda _: None)
        try:
            exec(compile((ROOT / "scripts/check_python.py").read_text("utf-8"), "check_python.py", "exec"), {})
        except SystemExit as end:
            return end.code
    return None


@pytest.mark.parametrize("minor", range(9, 17))
def test_the_scripts_take_the_same_pythons_as_the_package(monkeypatch, minor):
    assert (complaint_about(monkeypatch, minor) is None) == (f"3.{minor}" in SpecifierSet(PROJECT["requires-python"]))


def test_intel_macs_stop_at_python_3_13_and_a_32_bit_python_is_refused(monkeypatch):
    assert "3.11 to 3.13" in complaint_about(monkeypatch, 14, "darwin")
    assert complaint_about(monkeypatch, 14, "darwin", "arm64") is None
    assert "32-bit" in complaint_about(monkeypatch, 12, "win32", bits=32)


@pytest.fixture
def run_with(tmp_path):
    """Runs a copy of scripts/run, with these shell programs in place of the system's."""

    def run(**programs):
        shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
        shutil.copy(ROOT / "pyproject.toml", tmp_path)
        for name, body in programs.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / name).chmod(0o755)
        variables = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
        command = [tmp_path / "scripts/run", "demo"]
        return subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True, timeout=300)

    return run


@needs_a_shell
def test_on_a_python_without_wheels_scripts_run_says_so_in_one_line(run_with):
    newer = "import sys; sys.version_info = (3, 15, 0); exec(open(sys.argv[1]).read())"
    result = run_with(python3=f'exec "{sys.executable}" -c "{newer}" "$@"')
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "3.11 to 3.1" in result.stderr


@needs_a_shell
def test_in_git_bash_scripts_run_finds_the_programs_of_a_windows_environment(run_with):
    make_venv = '[ "$2" != venv ] || { mkdir -p "$4/Scripts" && cp python knuckle "$4/Scripts"; }'
    result = run_with(uname="echo MINGW64_NT-10.0", python=make_venv, knuckle='echo "ran $1"')
    assert (result.returncode, result.stdout) == (0, "ran demo\n")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a clone")
def test_a_clone_made_on_windows_has_the_same_bytes(tmp_path):
    def git(*arguments):
        return subprocess.run(["git", "-C", ROOT, *arguments], capture_output=True, check=True).stdout

    for name in "scripts/install-pi", "tests/release/991211e/data/tray.txt", "tests/release/991211e/history-1.json":
        assert git("-c", "core.autocrlf=true", "cat-file", "--filters", f":{name}") == git("cat-file", "-p", f":{name}")
