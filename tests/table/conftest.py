from contextlib import closing

import pytest

from knuckle.table.store import Store
from knuckle.table.table import Table


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path)) as store:
        yield store


@pytest.fixture
def table(store):
    """Ann and Bob, at the start of Pig with two dice and no preliminaries."""
    table = Table(store)
    table.start("two-dice-pig", ["Ann", "Bob"], {"target": 50, "entry": 0, "roll-off": False, "equal-turns": False})
    return table
