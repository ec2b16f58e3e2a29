"""The error that a file or a frame raises when it cannot be used."""

# How OpenCV, C++, onnxruntime, the image decoders, the system and Python's threads put it, where none has a class.
_NO_MEMORY = (
    "insufficient memory",
    "bad_alloc",
    "failed to allocate",
    "out of memory",
    "memory allocation",
    "cannot allocate memory",
    "can't start new thread",
)


class InputError(Exception):
    """An input cannot be used. The message names it, the cause and the remedy."""


class OutputError(InputError):
    """A file that was asked for cannot be written."""


def is_out_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or any(words in str(error).lower() for words in _NO_MEMORY)
