"""Networks to ONNX and back, so that a shipped model is also a checkpoint."""

import warnings
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper

from knuckle_training.errors import TrainingError
from knuckle_training.train.networks import Net

IR_VERSION, OPSET = 8, 17  # the newest that every onnxruntime for a Pi loads


def export(network: Net, path: Path) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            (torch.zeros(2, 64, 64, 3, dtype=torch.uint8),),
            path,
            input_names=["bgr"],
            output_names=network.outputs,
            dynamic_axes={"bgr": network.free_axes},
            opset_version=OPSET,
            do_constant_folding=False,  # keeps batch norm apart, for `restore`; onnxruntime folds it on loading
            dynamo=False,
        )
    model = onnx.load(path)
    model.ir_version = IR_VERSION
    onnx.save(model, path)


def restore(network: Net, path: Path) -> None:
    try:
        graph = onnx.load(path).graph
        weights = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in graph.initializer}
        for node in graph.node:  # the exporter stores equal tensors once
            if node.op_type == "Identity" and node.input[0] in weights:
                weights[node.output[0]] = weights[node.input[0]]
        counters = {name: value for name, value in network.state_dict().items() if name.endswith("num_batches_tracked")}
        network.load_state_dict(weights | counters)
    except Exception as error:
        raise TrainingError(f"cannot go on from {path}: it is missing, or is not this network") from error
