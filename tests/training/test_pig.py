from collections import Counter

import numpy as np
import pytest

pytest.importorskip("mujoco")

import trimesh

from knuckle_training.kinds import kinds
from knuckle_training.kinds.common.rests import centre_of_mass, stable_rests
from knuckle_training.kinds.pig import shape as pig
from knuckle_training.randomness import SEEDS_PER_BLOCK, Rng
from knuckle_training.render.geometry import place, turn, turn_up, unit
from knuckle_training.render.layouts import tumbled
from knuckle_training.render.material import texel_points
from knuckle_training.render.physics import World

SEEDS = range(4)


@pytest.fixture(scope="module")
def measured():
    return pig.cast(Rng(0), licence=0)


def test_pigs_are_a_kind_that_is_never_mirrored():
    assert kinds()["pig"] is pig.KIND
    assert not pig.KIND.mirrors


def test_a_tetrahedron_rests_with_any_corner_up_and_tips_at_the_textbook_angle():
    corners = np.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)], float)
    rests = stable_rests([corners])
    assert sorted((corners @ rest.up).argmax() for rest in rests) == [0, 1, 2, 3]
    assert [rest.tipping_deg for rest in rests] == pytest.approx([54.74] * 4, abs=0.01)


def test_the_measured_pig_has_a_real_ones_size(measured):
    assert np.ptp(measured.mesh.points, axis=0) == pytest.approx((26, 15, 17), rel=0.08)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_right_hind_leg_trails(seed):
    points = pig.moulding(seed).mesh.points
    soles = points[points[:, 2] < points[:, 2].min() + 0.5]
    assert soles[soles[:, 1] < 0, 0].min() < soles[soles[:, 1] > 2, 0].min() - 4


@pytest.mark.parametrize("seed", SEEDS)
def test_the_dot_is_uppermost_on_a_side_dot_and_underneath_on_a_side_plain(seed):
    shape = pig.moulding(seed)
    ink = pig.KIND.material(Rng(seed), shape).markings.ink[..., 0]
    rays = unit(texel_points(ink.shape[1]))
    dot = unit(rays[(ink > 0) & (rays[..., 0] < 0.6)].mean(0))
    assert dot @ shape.ups["side-dot"] > 0.6
    assert dot @ shape.ups["side-plain"] < -0.6


@pytest.mark.parametrize("seed", SEEDS)
def test_a_pig_set_down_in_any_pose_stays_in_it(seed):
    shape = pig.moulding(seed)
    world = World([shape], friction=0.3, damping=0.8)
    assert tuple(shape.ups) == pig.KIND.values
    for pose, up in shape.ups.items():
        rotation = turn_up(up)
        world.put(0, place((0, 0, 0.05 - shape.lowest_mm(rotation)), rotation))
        assert shape.showing(world.settle()[0]) == (pose, pytest.approx(0, abs=3))


@pytest.mark.parametrize(
    ("pose", "touching"),
    [("snouter", {"snout", "left hoof", "right hoof"}), ("leaning-jowler", {"snout", "left hoof", "left ear"})],
)
def test_the_rare_poses_rest_on_what_the_rules_say(measured, pose, touching):
    points = measured.mesh.points
    x, y, z = points.T
    heights = points @ measured.ups[pose]
    parts = {
        "snout": (x > 10.5) & (np.abs(y) < 3.5) & (z < 2),
        "left hoof": (x > 0) & (y > 0) & (z < -7),
        "right hoof": (x > 0) & (y < 0) & (z < -7),
        "left ear": (x > 6) & (y > 5) & (z > 0),
        "right ear": (x > 6) & (y < -6) & (z > 0),
    }
    assert {name for name, part in parts.items() if heights[part].min() < heights.min() + 0.4} == touching


def test_a_pig_on_its_tail_is_cocked(measured):
    assert measured.showing(place(rotation=turn((0, 1, 0), -np.pi / 2)))[1] > pig.KIND.cocked_deg


def test_the_hulls_follow_the_surface_and_balance_where_it_does(measured):
    directions = unit(np.random.default_rng(0).normal(size=(300, 3))).T
    short_mm = (measured.mesh.points @ directions).max(0) - (np.concatenate(measured.hulls) @ directions).max(0)
    solid = trimesh.Trimesh(measured.mesh.points, measured.mesh.triangles)
    assert short_mm.max() < 0.5
    assert centre_of_mass(measured.hulls) == pytest.approx(solid.center_mass, abs=0.3)


def test_thrown_pigs_mostly_land_on_a_side_and_always_in_a_pose(measured):
    rng, world, landed = Rng(0), World([measured]), Counter()
    for _ in range(80):
        world.put(0, place((0, 0, 60), tumbled(rng)), spin=rng.numpy.normal(0, 15, 3))
        pose, off_deg = measured.showing(world.settle(3)[0])
        landed[pose if off_deg < pig.KIND.cocked_deg else "cocked"] += 1
    assert {pose for pose, _ in landed.most_common(2)} == {"side-plain", "side-dot"}
    assert landed["razorback"] > landed["snouter"] + landed["leaning-jowler"]
    assert landed["cocked"] == 0


def test_a_seed_gives_one_pig_and_another_block_gives_others():
    first, held_out = pig.KIND.shape(Rng(1)), pig.KIND.shape(Rng(1 + SEEDS_PER_BLOCK))
    assert pig.KIND.shape(Rng(1)) is first
    assert held_out.scale != first.scale
