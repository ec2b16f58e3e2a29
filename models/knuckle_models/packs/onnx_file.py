"""Opens ONNX files without the onnx package, which the base install lacks: to check them, and to change weights."""

from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError

# Arithmetic only: nothing here loops, branches, or calls anything.
OPERATORS = {
    *("Add", "BatchNormalization", "Cast", "Concat", "Constant", "Conv", "Div", "Flatten", "Gemm", "Identity"),
    *("MatMul", "Mul", "ReduceMean", "Relu", "Resize", "Sqrt", "Sub", "Transpose"),
}

# The fields of onnx.proto that knuckle looks at, as name: (number, type), where a list repeats. Others are kept unread.
_SCHEMA: dict[str, dict[str, tuple[int, str | list[str]]]] = {
    "Model": {"graph": (7, "Graph"), "functions": (25, ["bytes"])},
    "Graph": {
        "node": (1, ["Node"]),
        "initializer": (5, ["Tensor"]),
        "output": (12, ["Value"]),
        "sparse": (15, ["bytes"]),
    },
    "Node": {
        "input": (1, ["string"]),
        "output": (2, ["string"]),
        "op_type": (4, "string"),
        "attribute": (5, ["Attribute"]),
        "domain": (7, "string"),
    },
    "Attribute": {
        "name": (1, "string"),
        "f": (2, "float"),
        "t": (5, "Tensor"),
        "ints": (8, ["int64"]),
        "sparse": (22, "bytes"),
    },
    "Tensor": {"dims": (1, ["int64"]), "name": (8, "string"), "raw_data": (9, "bytes"), "data_location": (14, "int32")},
    "Value": {"name": (1, "string")},
}


def _model_class() -> Any:
    field = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="onnx.proto")
    for message_name, fields in _SCHEMA.items():
        message = file.message_type.add(name=message_name)
        for name, (number, holds) in fields.items():
            label, of = (field.LABEL_REPEATED, holds[0]) if isinstance(holds, list) else (field.LABEL_OPTIONAL, holds)
            typed = {"type_name": of} if of in _SCHEMA else {"type": f"TYPE_{of.upper()}"}
            message.field.add(name=name, number=number, label=label, **typed)
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Model"))


_Model = _model_class()


def parse_model(data: bytes) -> Any:
    """An ONNX ModelProto. Raises ValueError unless it is plain arithmetic on weights that it holds itself."""
    try:
        model = _Model.FromString(data)
    except DecodeError as error:
        raise ValueError("it is not an ONNX file") from error
    graph = model.graph
    if strange := [node.op_type for node in graph.node if node.domain or node.op_type not in OPERATORS]:
        raise ValueError(f"it uses the operator {strange[0]!r}, which knuckle's networks do not")
    attributes = [attribute for node in graph.node for attribute in node.attribute]
    if model.functions or graph.sparse or any(attribute.sparse for attribute in attributes):
        raise ValueError("it holds functions or sparse weights, which knuckle's networks do not")
    if any(tensor.data_location for tensor in (*graph.initializer, *(attribute.t for attribute in attributes))):
        raise ValueError("it takes its weights from other files")
    return model
