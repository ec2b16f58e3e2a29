"""The error that a file or a frame raises when it cannot be used."""


class InputError(Exception):
    """An input cannot be used. The message names it, the cause and the remedy."""


class OutputError(InputError):
    """A file that was asked for cannot be written."""
