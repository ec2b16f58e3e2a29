"""The error that this package raises."""


class CalibrationError(Exception):
    """A profile or a picture cannot be used. The message names the cause and the remedy."""
