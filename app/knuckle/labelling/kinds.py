"""The kinds of piece that a data set may hold before anyone names one."""

import re

from knuckle_rules.pieces import VALUES
from knuckle_training.datasets import DataSetError

SHIPPED_VALUES = {kind: tuple(map(str, values)) for kind, values in VALUES.items()}


def kind_name(text: str) -> str:
    """A name that `--pieces` can take and a folder can have."""
    name = "-".join(text.lower().split())
    if not re.fullmatch(r"[^\W_][\w-]{0,39}", name):
        raise DataSetError(f"{text!r} cannot name a kind; use up to 40 letters, digits and hyphens, such as d20")
    return name
