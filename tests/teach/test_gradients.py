import numpy as np
import pytest

from knuckle_models.card import STARTER
from knuckle_models.runtime import Network
from knuckle_training.teach.networks.gradients import Graph
from tests.teach.tokens import SYMBOLS, token_crop

CROPS = np.array([token_crop(seed, symbol) for seed, symbol in enumerate(SYMBOLS)])


@pytest.fixture
def graph():
    return Graph((STARTER / "model.onnx").read_bytes())


def test_a_changed_graph_answers_in_onnxruntime_as_it_does_in_numpy(graph, tmp_path):
    before = graph.run(CROPS)[0]
    next(iter(graph.kernels.values()))[::2] *= -1
    (tmp_path / "model.onnx").write_bytes(graph.onnx_file())
    for old, ours, theirs in zip(before, graph.run(CROPS)[0], Network(tmp_path, 1)(CROPS), strict=True):
        assert np.allclose(ours, theirs, atol=1e-3)
        assert not np.allclose(ours, old, atol=1e-3)


@pytest.mark.parametrize("layer", [0, 1, 2])
def test_a_gradient_is_the_slope_of_the_outputs(graph, layer):
    name, kernel = list(graph.kernels.items())[layer]
    outputs, backward = graph.run(CROPS, [name])
    pull = np.random.default_rng(0).standard_normal(outputs[0].shape, np.float32)
    gradient = backward([pull])[name]
    step, heights = 1e-3 * gradient / np.linalg.norm(gradient), []
    for move in step, -2 * step:
        kernel += move
        heights.append((graph.run(CROPS)[0][0] * pull).sum())
    assert (heights[0] - heights[1]) / 2e-3 == pytest.approx(np.linalg.norm(gradient), rel=0.05)
