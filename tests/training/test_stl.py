import sys

import numpy as np
import pytest
from typer.testing import CliRunner

from knuckle.cli import build_app


def stl(*arguments):
    return CliRunner().invoke(build_app(), ["stl", *map(str, arguments)])


def written(file, *options):
    trimesh = pytest.importorskip("trimesh")
    result = stl(file, *options)
    assert result.exit_code == 0, result.output
    return trimesh.load(file)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return written(tmp_path_factory.mktemp("stl") / "bone.stl")


def test_the_bone_is_one_watertight_solid_of_a_sheeps_size_lying_on_the_bed(plain):
    assert plain.is_volume
    assert plain.euler_number == 2
    assert np.sort(plain.extents) == pytest.approx((18, 21, 30), abs=0.5)
    assert plain.bounds[0, 2] == pytest.approx(0)


def test_engraving_takes_a_little_away_and_leaves_it_watertight(plain, tmp_path):
    engraved = written(tmp_path / "bone.stl", "--engrave", "roman")
    assert engraved.is_volume
    assert engraved.euler_number == 2
    assert 10 < plain.volume - engraved.volume < 100


def test_a_longer_right_bone_is_the_left_one_mirrored_and_scaled(plain, tmp_path):
    file = tmp_path / "bone.stl"
    file.write_text("an older bone")
    right = written(file, "--side", "right", "--length", 45, "--force")
    assert right.is_volume
    assert right.bounds == pytest.approx(np.sort(plain.bounds * (-1.5, 1.5, 1.5), axis=0), abs=0.1)
    assert right.moment_inertia[0, 1] == pytest.approx(-plain.moment_inertia[0, 1] * 1.5**5, rel=0.02)


def test_a_file_is_not_replaced_unasked(tmp_path):
    file = tmp_path / "bone.stl"
    file.write_text("precious")
    result = stl(file)
    assert result.exit_code == 1
    assert "--force" in result.output
    assert file.read_text() == "precious"


def test_a_missing_folder_is_named(tmp_path):
    pytest.importorskip("trimesh")
    result = stl(tmp_path / "nowhere" / "bone.stl")
    assert result.exit_code == 1
    assert "cannot write" in result.output


@pytest.mark.parametrize("length", ["0", "1000", "nan"])
def test_an_unprintable_length_is_refused(tmp_path, length):
    result = stl(tmp_path / "bone.stl", "--length", length)
    assert result.exit_code == 2
    assert "from 15 to 100" in result.output


def test_without_the_stl_extra_it_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "knuckle_training.kinds.astragalus.printing", raising=False)
    monkeypatch.setitem(sys.modules, "trimesh", None)
    result = stl(tmp_path / "bone.stl")
    assert result.exit_code == 1
    assert ".[stl]" in result.output
    assert not list(tmp_path.iterdir())
