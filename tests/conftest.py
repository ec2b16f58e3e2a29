import pytest


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("KNUCKLE_CACHE", str(tmp_path_factory.getbasetemp() / "solved"))
