import numpy as np
import pytest

pytest.importorskip("mujoco")

import trimesh
from scipy.spatial import KDTree

from knuckle_training.errors import TrainingError
from knuckle_training.kinds import kinds
from knuckle_training.kinds.astragalus import shape as astragalus
from knuckle_training.kinds.astragalus.engraving import STYLES, Engraving
from knuckle_training.kinds.astragalus.form import BOUNDS_MM, FACES, Form
from knuckle_training.kinds.astragalus.scan import load_scan
from knuckle_training.kinds.common.sculpt import skin
from knuckle_training.randomness import Rng
from knuckle_training.render.geometry import place, turn, turn_up
from knuckle_training.render.physics import World

SCANNER_TILT = turn((1, 0, 0), np.radians(-21))


def write_landmarks(folder, animals):
    rows = [";".join(["x"] * 16 + [str(number) for number in animal.ravel()]) for animal in animals]
    (folder / "landmarks.csv").write_text("\n".join(["header", *rows]))


@pytest.fixture(scope="module")
def scan_folder(tmp_path_factory):
    """Our own bone in the scan's format, with a second animal that is a fifth longer and lay otherwise."""
    folder = tmp_path_factory.mktemp("scan")
    mesh = skin(Form().distance, *BOUNDS_MM, 0.4)
    bone = trimesh.Trimesh(mesh.points @ SCANNER_TILT.T + 5, mesh.triangles)
    bone.fix_normals()
    bone.export(folder / "talus.ply")
    landmarks = mesh.points[::120]
    write_landmarks(folder, [landmarks @ SCANNER_TILT.T + 5, landmarks * (1, 1.2, 1) @ turn((1, 2, 3), 2)])
    return folder


def test_astragali_are_a_kind_with_four_values():
    assert kinds()["astragalus"].values == (1, 3, 4, 6)


@pytest.mark.parametrize("seed", range(5))
def test_a_bone_set_down_on_any_face_stays_on_it(seed):
    shape = astragalus.specimen(seed, None)
    world = World([shape], friction=0.3, damping=0.8)
    assert tuple(shape.ups) == astragalus.KIND.values
    for value, up in shape.ups.items():
        rotation = turn_up(up)
        world.put(0, place((0, 0, 0.05 - shape.lowest_mm(rotation)), rotation))
        assert shape.showing(world.settle()[0]) == (value, pytest.approx(0, abs=3))


def test_the_hole_has_a_pit_the_belly_a_dome_and_the_dog_is_hollower_than_the_vulture():
    points = skin(Form().distance, *BOUNDS_MM, 0.7).points

    def sunken_mm(value):
        heights = points @ FACES[value]
        central = np.linalg.norm(points - heights[:, None] * FACES[value], axis=1) < 1.5
        return heights.max() - heights[central].max()

    assert sunken_mm(3) > 6
    assert sunken_mm(4) < 1.5
    assert sunken_mm(1) > sunken_mm(6)


def test_a_right_bone_is_a_left_one_mirrored_with_its_narrow_faces_changing_sides():
    mesh = astragalus.parametric(Rng(0))
    left, right = astragalus.settle(mesh), astragalus.settle(mesh, right=True)
    assert np.allclose(right.mesh.points, left.mesh.points * (-1, 1, 1))
    assert left.ups[1][0] > 0.9
    assert right.ups[1][0] < -0.9


def test_a_bone_on_its_end_is_cocked():
    on_end = place(rotation=turn((1, 0, 0), np.pi / 2))
    assert astragalus.specimen(0, None).showing(on_end)[1] > astragalus.KIND.cocked_deg


def test_grinding_leaves_a_flat():
    mesh = astragalus.parametric(Rng(0))
    x = astragalus.ground(mesh, FACES[6], 2).points[:, 0]
    assert x.min() == pytest.approx(mesh.points[:, 0].min() + 2)
    assert np.isclose(x, x.min()).sum() > 50


@pytest.mark.parametrize("outward", [(1.0, 0, 0), (-1.0, 0, 0), (0, 0, 1.0), (0, 0, -1.0)])
def test_vi_never_reads_as_iv(outward):
    outward = np.array(outward)
    right, up = np.mgrid[-5:5:0.1, -12:2:0.1].reshape(2, -1)
    points = outward * 9 + right[:, None] * np.cross((0, 1, 0), outward) + up[:, None] * (0, 1, 0)
    inside = Engraving("roman", 30).distance(points, {6: outward}) < 0
    upright = right[inside & (right > right[inside].max() - 0.5)]
    slanted = right[inside & (right < right[inside].min() + 0.5)]
    assert len(upright) > 2 * len(slanted)


def test_dots_number_their_value():
    assert {value: len(dots) for value, dots in STYLES["dots"].items()} == {1: 1, 3: 3, 4: 4, 6: 6}


@pytest.mark.parametrize("seed", range(3))
def test_materials_have_finite_markings(seed):
    marks = astragalus.KIND.material(Rng(seed), astragalus.specimen(seed, None)).markings
    assert np.isfinite(marks.ink).all()
    assert np.isfinite(marks.relief).all()


def test_a_scan_is_turned_to_our_axes_and_warped_to_each_animal(scan_folder):
    scan = load_scan(scan_folder)
    mesh, ours = skin(scan.worn(0.2), *BOUNDS_MM, 1.0), skin(Form().distance, *BOUNDS_MM, 0.5)
    assert KDTree(ours.points).query(mesh.points)[0].mean() < 0.5
    assert np.ptp(scan.as_animal(mesh, 1).points, axis=0) / np.ptp(mesh.points, axis=0) == pytest.approx(
        (1, 1.2, 1), abs=0.04
    )


def test_naming_the_scan_changes_some_bones_and_leaves_others(scan_folder, monkeypatch):
    monkeypatch.delenv(astragalus.SCAN_VARIABLE, raising=False)
    without = [astragalus.KIND.shape(Rng(seed)).scale for seed in range(6)]
    monkeypatch.setenv(astragalus.SCAN_VARIABLE, str(scan_folder))
    same = [astragalus.KIND.shape(Rng(seed)).scale == scale for seed, scale in enumerate(without)]
    assert any(same)
    assert not all(same)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("talus.ply", None, "No such file"),
        ("talus.ply", b"nonsense", "not a PLY mesh"),
        ("talus.ply", trimesh.creation.box((1, 1, 1)).export(file_type="ply"), "in mm"),
        ("landmarks.csv", None, "No such file"),
        ("landmarks.csv", b"", "columns"),
        ("landmarks.csv", b"header\n" + b"x;" * 19, "columns"),
        ("landmarks.csv", b"header\n" + b";".join([b"99"] * 31), "does not lie on"),
    ],
    ids=["no mesh", "not a mesh", "wrong units", "no landmarks", "empty", "not numbers", "another bone's"],
)
def test_a_bad_scan_folder_says_what_is_wrong(scan_folder, tmp_path, monkeypatch, file, content, message):
    for good in scan_folder.iterdir():
        if good.name != file:
            (tmp_path / good.name).write_bytes(good.read_bytes())
    if content is not None:
        (tmp_path / file).write_bytes(content)
    monkeypatch.setenv(astragalus.SCAN_VARIABLE, str(tmp_path))
    with pytest.raises(TrainingError, match=message):
        astragalus.KIND.shape(Rng(0))
