"""The one error that training shows to people."""


class TrainingError(Exception):
    """Training cannot go on. The message names the cause and the remedy."""
