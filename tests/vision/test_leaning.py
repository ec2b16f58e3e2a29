import numpy as np
import pytest

from knuckle_vision.still.leaning import leaning

SIZE_WH = 640, 480
MIDDLE = [(280, 240), (320, 200), (360, 240)]
CORNERS = [(40, 40), (600, 40), (600, 440)]


@pytest.mark.parametrize(
    ("slants", "centres", "expected"),
    [
        ([(0, 0), (0.05, 0), (0.5, 0)], MIDDLE, [False, False, True]),
        ([(0, -0.6), (0, -0.55), (0, 0)], MIDDLE, [False, False, True]),
        ([(0, 0), (0, -0.5)], MIDDLE[:2], [False, True]),
        ([(0.5, 0.2)] * 3, MIDDLE, [False] * 3),
        ([(-0.4, -0.3), (0.4, -0.3), (0.4, 0.3)], CORNERS, [False] * 3),
        ([(0, -0.6)], MIDDLE[:1], [False]),
        ([(0.5, 0)], MIDDLE[1:2], [True]),
    ],
    ids=["overhead", "tilted", "a pair", "sideways camera", "wide lens", "alone and flat", "alone and askew"],
)
def test_a_die_leans_if_no_camera_explains_it(slants, centres, expected):
    assert leaning(np.array(slants), np.array(centres), SIZE_WH).tolist() == expected
