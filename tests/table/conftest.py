from contextlib import closing

import pytest

from knuckle.table.store import Store
from knuckle.table.table import Table
from tests.table.support import QUICK_PIG, client, served


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path)) as store:
        yield store


@pytest.fixture
def table(store):
    """Ann and Bob, at the start of Pig with two dice and no preliminaries."""
    table = Table(store)
    table.start("two-dice-pig", ["Ann", "Bob"], QUICK_PIG | {"target": 50})
    return table


@pytest.fixture
def http(table):
    with served(table) as url, client(url) as http:
        yield http
