"""What a release stored opens whole.

The files in `991211e` were written by that commit, from the rendered demo clip, and `expected.json` is what it read
back from them. Never write them again. A pack is too large to keep, so that commit makes one for each run.
"""

import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from subprocess import PIPE

import numpy as np
import pytest

from knuckle.table.store import Store
from knuckle.table.table import Table
from knuckle.web.tokens import lasting_tokens
from knuckle_calibration import load_profile
from knuckle_training.datasets import DataSet
from tests.app.running import knuckle
from tests.table.support import KNUCKLE, question, state
from tests.teach.support import edit_json

RELEASE = "991211e"
STORED = Path(__file__).with_name(RELEASE)
EXPECTED = json.loads((STORED / "expected.json").read_bytes())
PACKAGES = "app", "calibration", "models", "rules", "training", "vision"


def assert_keeps(now, then):
    """Fields may have been added since, but none lost or changed."""
    if isinstance(then, dict):
        for key in then:
            assert_keeps(now[key], then[key])
    elif isinstance(then, list):
        for item, earlier in zip(now, then, strict=True):
            assert_keeps(item, earlier)
    else:
        assert now == then


@pytest.fixture
def data(tmp_path):
    return shutil.copytree(STORED / "data", tmp_path / "data")


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Runs the release's own command, and gives its JSON Lines."""
    archive = subprocess.run(["git", "archive", "--format=zip", "-0", RELEASE], cwd=STORED.parents[2], stdout=PIPE)
    if archive.returncode:
        pytest.skip("this copy has no git history")
    folder = tmp_path_factory.mktemp(RELEASE)
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(str(folder / name) for name in PACKAGES)}
    where = subprocess.check_output([sys.executable, "-c", "import knuckle; print(knuckle)"], env=environment)
    assert folder.name.encode() in where

    def run(command, *arguments):
        out = subprocess.check_output([*KNUCKLE, *command.split(), *map(str, arguments)], env=environment)
        return [json.loads(line) for line in out.splitlines()]

    return run


def test_the_last_game_resumes_with_its_open_question_and_the_hold_behind_it(data):
    with closing(Store(data)) as store:
        table = Table(store)
        table.resume()
        assert_keeps(state(table), EXPECTED["state"])
        table.move("hold", request="a-request")  # it was played before
        table.answer(question(table)["arrival"], "snouter side-dot")
        assert state(table)["moves"] == [*EXPECTED["state"]["moves"], "snouter side-dot", "hold"]


def test_every_game_is_listed_and_exports_as_it_did(data):
    assert_keeps(knuckle("history --json --data", data).rows, EXPECTED["games"])
    for number in 1, 2, 3:
        exported = knuckle(f"history {number} --format json --data", data).out
        then = json.loads((STORED / f"history-{number}.json").read_bytes())
        for move in then["history"]:
            if move["move"] == "join Cy":  # the release wrongly gave it to the player whose turn it was
                move["player"] = "Cy"
        assert_keeps(json.loads(exported), then)


def test_settled_throws_keep_their_pictures_and_readings(data):
    with closing(Store(data)) as store:
        for throw, then in zip(store.settled_throws(), EXPECTED["settled"], strict=True):
            now = {"jpeg_sha256": hashlib.sha256(throw.jpeg).hexdigest(), "reading": throw.reading.to_dict()}
            assert_keeps(json.loads(json.dumps(now | {"id": throw.id, "game": throw.game})), then)


def test_tokens_stay_the_same(data):
    stored = json.loads((data / "tokens.json").read_bytes())
    tokens = lasting_tokens(data)
    assert (tokens.play, tokens.view) == (stored["play"], stored["view"])


def test_a_tray_profile_opens(data):
    profile = load_profile(data / "tray.txt")
    assert {name: np.array(getattr(profile, name)).tolist() for name in EXPECTED["tray"]} == EXPECTED["tray"]
    assert profile.view is not None


def test_a_data_set_opens(tmp_path):
    dataset = DataSet.open(shutil.copytree(STORED / "set", tmp_path / "set"))
    assert_keeps(dataset.kinds, EXPECTED["kinds"])
    assert_keeps([asdict(picture) for picture in dataset], EXPECTED["pictures"])
    assert all(dataset.load(picture).shape == (picture.height, picture.width, 3) for picture in dataset)


def test_a_pack_and_its_card_read_as_they_did(released, tmp_path):
    """The card's values are reversed, so that the shipped model cannot stand in for the pack unnoticed."""
    dataset, pack = shutil.copytree(STORED / "set", tmp_path / "set"), tmp_path / "pack"
    released("teach --json --threads 1 --steps 1 --keep-back 0 --map Skull=1 --out", pack, dataset)
    edit_json(pack / "classifier" / "card.json", values=[6, 5, 4, 3, 2, 1])
    read = "read --json --threads 1 --pack", pack, dataset / "pictures"
    then = [sorted(piece["value"] for piece in row["pieces"]) for row in released(*read)]
    assert knuckle(*read).throws == then
    assert knuckle("read --json --threads 1", dataset / "pictures").throws != then
