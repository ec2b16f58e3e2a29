import numpy as np
import pytest

from knuckle_rules.solvers import cache
from knuckle_rules.solvers.cache import cache_folder, cached_table


@pytest.fixture(autouse=True)
def empty_cache(private_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("KNUCKLE_CACHE", str(tmp_path / "cache"))


def table(key, answer):
    return cached_table(key, lambda: np.full(100, answer))[50]


def test_a_table_is_solved_once_for_each_key():
    assert [table("a", 1.0), table("a", 2.0), table("b", 3.0)] == [1, 1, 3]


def test_a_table_of_another_version_is_not_read(monkeypatch):
    table("a", 1.0)
    monkeypatch.setattr(cache, "FORMAT_VERSION", cache.FORMAT_VERSION + 1)
    assert table("a", 2.0) == 2


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:300], lambda data: data[:500] + b"?" + data[501:]]
)
def test_a_damaged_table_is_solved_again_and_mended(damage):
    table("a", 1.0)
    (path,) = cache_folder().iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert [table("a", 2.0), table("a", 3.0)] == [2, 2]


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path):
    (tmp_path / "cache").write_text("a file in the way")
    assert [table("a", 1.0), table("a", 2.0)] == [1, 2]
