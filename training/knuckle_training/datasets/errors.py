"""The error that a data set or a label file raises."""

from pydantic import ValidationError

from knuckle_vision.errors import InputError


class DataSetError(InputError):
    """A data set or a label file cannot be used. The message names the cause and the remedy."""


def first_fault(error: Exception) -> str:
    """An error in one line; of pydantic's many, the first."""
    if not isinstance(error, ValidationError):
        return str(error)
    fault = error.errors()[0]
    place, message = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
    return f"{place}: {message[0].lower()}{message[1:]}" if place else message
