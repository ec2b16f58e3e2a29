import numpy as np

from knuckle_training.teach.networks import sphere


def test_a_piece_turns_about_its_top():
    top, front = np.float32([[0], [-np.sin(0.6)]]), np.float32([[0], [0.2]])
    assert np.allclose(sphere.spun(top, 2.0, 0.6), top, atol=1e-4)
    assert np.allclose(sphere.spun(sphere.spun(front, 0.5, 0.6), -0.5, 0.6), front, atol=1e-4)
    assert abs(sphere.spun(front, 0.5, 0.6)[0]) > 3 * abs(sphere.spun(front, 0.5, 0)[0])
