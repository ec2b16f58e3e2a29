import pytest

from knuckle_training.datasets import DataSet, import_labels
from tests.datasets.support import lay_out


@pytest.fixture
def dataset(tmp_path):
    return DataSet.open(tmp_path / "set", create=True)


@pytest.fixture
def bring(tmp_path):
    """Lays files out and imports them into `tmp_path / "set"`."""
    return lambda files, inside="", **options: import_labels(
        lay_out(tmp_path / "in", files) / inside, tmp_path / "set", **options
    )
