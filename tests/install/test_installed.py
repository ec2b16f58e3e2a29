"""What a newcomer does first. scripts/check-install runs this on the wheel, in each of its environments."""

import importlib.util
import subprocess
import sys
import time

import pytest

from knuckle.demos import DEMOS
from tests.app.running import knuckle
from tests.table.support import PATIENCE_S, client, playing

WITHOUT_THE_TRAIN_EXTRA = """
import sys, knuckle.cli
try:
    knuckle.cli.main()
finally:
    assert not sys.modules.keys() & {"fontpkg", "moderngl", "mujoco", "torch"}
"""
WITH_DEPRECATIONS_AS_ERRORS = """
import warnings
warnings.filterwarnings("error", category=DeprecationWarning, module="knuckle")
warnings.filterwarnings("error", ".*deprecat", module="knuckle")
import knuckle.cli
knuckle.cli.main()
"""


@pytest.mark.parametrize("name", DEMOS)
def test_each_demo_scores_its_clip(name):
    run = knuckle("demo --json --threads 1", name)
    assert (run.status, run.err, run.rows[-1]["game"]) == (0, "", DEMOS[name].game)
    assert any(player["score"] for player in run.rows[-1]["players"])


def test_a_live_table_serves_its_page_and_takes_a_throw_from_its_camera(monkeypatch):
    monkeypatch.setattr("tests.table.support.KNUCKLE", [sys.executable, "-c", WITH_DEPRECATIONS_AS_ERRORS])
    with playing("--threads", 1, camera="demo") as (process, url), client(url) as http:
        assert http.get("/").status_code == 200
        deadline_s = time.monotonic() + PATIENCE_S
        # A busy computer skips frames, and may then ask about the throw, which leaves it waiting.
        while not any(map(http.get("/api/state").json().get, ("moves", "waiting"))):
            assert time.monotonic() < deadline_s
            time.sleep(0.5)
        process.terminate()
        assert process.stderr.read() == ""


@pytest.mark.skipif(importlib.util.find_spec("trimesh") is None, reason="needs the stl extra")
def test_a_bone_is_printed_without_the_train_extra(tmp_path):
    subprocess.run([sys.executable, "-c", WITHOUT_THE_TRAIN_EXTRA, "stl", tmp_path / "bone.stl"], check=True)
    assert (tmp_path / "bone.stl").stat().st_size > 100_000
