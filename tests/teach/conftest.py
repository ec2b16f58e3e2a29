import shutil

import pytest

from tests.app.running import knuckle
from tests.teach.support import dice_set


@pytest.fixture(scope="session")
def _dice(tmp_path_factory):
    return dice_set(tmp_path_factory.mktemp("dice") / "set").folder


@pytest.fixture(scope="session")
def _pack(_dice, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pack") / "mine"
    run = knuckle("teach --threads 1 --steps 1 --keep-back 0 --out", folder, _dice)
    assert run.status == 0, run.err
    return folder


@pytest.fixture
def dice(_dice, tmp_path):
    """A data set of the clip's throws, rightly labelled."""
    return shutil.copytree(_dice, tmp_path / "set")


@pytest.fixture
def pack(_pack, tmp_path):
    """A pack for d6 that has hardly moved from the shipped model."""
    return shutil.copytree(_pack, tmp_path / "mine")
