import pytest

from knuckle_training.datasets import DataSet


@pytest.fixture
def dataset(tmp_path):
    return DataSet.open(tmp_path / "set", create=True)
