"""Checks that an ONNX file from someone else does nothing but arithmetic."""

from typing import Any

# Arithmetic only: nothing here loops, branches, or calls anything.
OPERATORS = {
    *("Add", "BatchNormalization", "Cast", "Concat", "Constant", "Conv", "Div", "Flatten", "Gemm", "Identity"),
    *("MatMul", "Mul", "ReduceMean", "Relu", "Resize", "Sqrt", "Sub", "Transpose"),
}


def parse_model(data: bytes) -> Any:
    """An ONNX ModelProto. Raises ValueError unless it is plain arithmetic on weights that it holds itself."""
    import onnx
    from google.protobuf.message import DecodeError

    try:
        model = onnx.load_model_from_string(data)
    except DecodeError as error:
        raise ValueError("it is not an ONNX file") from error
    graph = model.graph
    if strange := [node.op_type for node in graph.node if node.domain or node.op_type not in OPERATORS]:
        raise ValueError(f"it uses the operator {strange[0]!r}, which knuckle's networks do not")
    attributes = [attribute for node in graph.node for attribute in node.attribute]
    if model.functions or graph.sparse_initializer or any(each.HasField("sparse_tensor") for each in attributes):
        raise ValueError("it holds functions or sparse weights, which knuckle's networks do not")
    if any(tensor.data_location for tensor in (*graph.initializer, *(attribute.t for attribute in attributes))):
        raise ValueError("it takes its weights from other files")
    return model
