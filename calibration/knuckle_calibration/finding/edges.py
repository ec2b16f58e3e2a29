"""The evidence for a rim: edges that stand out from the pattern round them, in brightness or in colour."""

import cv2
import numpy as np

from knuckle_calibration.finding.trayness import Trayness
from knuckle_calibration.geometry import Array, size_of

NOISE_LEVELS = 0.6, 0.35, 0.35  # slopes of L, a and b that a plain surface shows anyway
MORE_NOISE_LEVELS = 0.1, 0.08  # of log roughness and of trayness
_WEIGHTS = np.array([[1, 0.6, 0.6]]), np.array([[0.3, 0.5]])  # of those five layers
PATTERN_PX = 3.5  # an edge is weighed against the others this near
RUN_PX = 21  # a rim keeps its colours for this far, and a pattern's edges cancel out
HALF_SURE = 0.8  # the strength at which an edge is as likely a rim as not
SHORTEST_SEGMENT_PX = 12


class Edges:
    """Places are relative to the picture's middle."""

    def __init__(self, bgr: Array) -> None:
        self.half = np.array(size_of(bgr)) / 2
        self._lab = cv2.cvtColor((bgr / 255).astype(np.float32), cv2.COLOR_BGR2Lab) * np.float32(2.55)
        slopes, busy = _slopes(self._lab, NOISE_LEVELS)
        # A rim may differ from the table only in being rougher or smoother, or in its mix of colours.
        roughness = cv2.medianBlur(np.sqrt(cv2.blur((slopes[0] ** 2 + slopes[1] ** 2)[..., 0], (3, 3)) + 0.4), 5)
        self.trayness = Trayness(self._lab, roughness)
        more = np.dstack([np.log(roughness), self.trayness.leaning])
        more_slopes, more_busy = _slopes(more, MORE_NOISE_LEVELS)
        self._slopes = [(slopes[0] / busy, slopes[1] / busy), (more_slopes[0] / more_busy, more_slopes[1] / more_busy)]

    def segments(self) -> Array:
        """Straight pieces of edge, as (segment, end, xy). The first are long, and have little table inside them."""
        light, *tints = cv2.split(self._lab)
        layers = [np.sqrt(light / max(float(light.max()), 1)) * 255, self.trayness.leaning * 60 + 128]
        layers += [(tint - tint.mean()) * 2.5 + 128 for tint in tints]
        detector = cv2.createLineSegmentDetector(cv2.LSD_REFINE_STD, 0.8, 0.6, 1.0)
        found = [detector.detect(layer.clip(0, 255).astype(np.uint8))[0] for layer in layers]
        ends = np.concatenate([np.empty((0, 2, 2)), *(lines.reshape(-1, 2, 2) for lines in found if lines is not None)])
        ends = ends[np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1) > SHORTEST_SEGMENT_PX] + 0.5 - self.half
        promise = np.log(np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)) + 4 * self.trayness.up_to(ends).mean(1)
        return np.asarray(ends[np.argsort(-promise)])

    def strength(self, points: Array, normals: Array, step_px: float) -> Array:
        """How clearly an edge runs along each path of (path, point, xy), whose points are about `step_px` apart."""
        places = (points + self.half - 0.5).astype(np.float32)
        facing, squares = normals.astype(np.float32), np.zeros(points.shape[:2], np.float32)
        for slopes, weights in zip(self._slopes, _WEIGHTS, strict=True):
            across, down = (cv2.remap(slope, places[..., 0], places[..., 1], cv2.INTER_LINEAR) for slope in slopes)
            run = cv2.blur(across * facing[..., :1] + down * facing[..., 1:], (round(RUN_PX / step_px) | 1, 1))
            squares += cv2.transform(run * run, weights)
        return np.sqrt(squares)

    def belief(self, points: Array, normals: Array, step_px: float) -> Array:
        """The strength as a share from 0 to 1, so that a faint rim all the way round beats a glaring half of one."""
        odds = (self.strength(points, normals, step_px) / HALF_SURE) ** 4
        return np.asarray(odds / (1 + odds))

    def shows(self, points: Array) -> Array:
        return np.asarray((np.abs(points) < self.half - 1).all(-1))


def _slopes(layers: Array, noise_levels: tuple[float, ...]) -> tuple[list[Array], Array]:
    """Each layer's slopes across and down, and how steep the slopes nearby are."""
    smooth = cv2.GaussianBlur(layers, (0, 0), 0.8)
    across, down = (cv2.Sobel(smooth, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    nearby = cv2.GaussianBlur(across**2 + down**2, (0, 0), PATTERN_PX)
    return [across, down], np.sqrt(nearby + np.square(noise_levels, dtype=np.float32))
