import numpy as np
import pytest

from knuckle_training.randomness import Rng
from knuckle_training.teach import sphere
from knuckle_training.teach.examples import PATCH_MARGIN, PATCH_PX, Example
from knuckle_training.teach.patterns import find_tilt


def spotted_ball(value, angle, tilt):
    """A ball whose spots depend on its value, turned on the table and seen at a tilt."""
    x, y = (np.indices((PATCH_PX, PATCH_PX))[::-1] - (PATCH_PX - 1) / 2) / (sphere.RADIUS * PATCH_PX / PATCH_MARGIN)
    depth = 1 - x * x - y * y
    points = np.stack([x, y, np.sqrt(depth.clip(0))], -1) @ sphere.tipping(tilt) @ sphere.turning(angle)
    spots = np.random.default_rng(value).standard_normal((3, 70))
    nearest = (points @ (spots / np.linalg.norm(spots, axis=0))).max(-1)
    grey = np.where((depth > 0) & (nearest > 0.992), 240, 80).astype(np.uint8)
    return Example(np.dstack([grey] * 3), str(value))


@pytest.mark.parametrize("tilt_deg", [0, 35])
def test_the_cameras_tilt_is_found_from_labelled_crops(tilt_deg):
    rng = Rng(0)
    balls = [spotted_ball(number % 30, rng.angle(), np.radians(tilt_deg)) for number in range(60)]
    found = find_tilt(np.array([ball.crop() for ball in balls]), [ball.value for ball in balls])
    assert np.degrees(found) == pytest.approx(tilt_deg, abs=10)


def test_a_piece_turns_about_its_top():
    top, front = np.float32([[0], [-np.sin(0.6)]]), np.float32([[0], [0.2]])
    assert np.allclose(sphere.spun(top, 2.0, 0.6), top, atol=1e-4)
    assert np.allclose(sphere.spun(sphere.spun(front, 0.5, 0.6), -0.5, 0.6), front, atol=1e-4)
    assert abs(sphere.spun(front, 0.5, 0.6)[0]) > 3 * abs(sphere.spun(front, 0.5, 0)[0])
