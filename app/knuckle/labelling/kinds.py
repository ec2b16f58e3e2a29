"""Kinds and their classes, as people name them and as a data set spells them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from knuckle_rules.pieces import VALUES
from knuckle_training.datasets import DataSet, DataSetError, Picture, known_as
from knuckle_training.datasets.names import clean_name

MOST_VALUES = 120  # the faces of the largest die that is sold
SHIPPED_VALUES = {kind: tuple(map(str, values)) for kind, values in VALUES.items()}


def usual_kind(dataset: DataSet) -> str:
    """The kind that the set has most of."""
    counts = Counter(label.kind for picture in dataset for label in picture.labels)
    return max(dataset.kinds, key=lambda kind: counts[kind], default="d6")


def name_classes(dataset: DataSet, kind: str, values: Iterable[str] = ()) -> None:
    """Give a kind its usual values and `values`, except those that it has in another spelling."""
    named = list(dataset.kinds.get(kind, ()))
    for value in *SHIPPED_VALUES.get(kind, ()), *values:
        if not known_as(value, named):
            named.append(value)
    dataset.name_classes(kind, named)


def typed_values(text: str) -> list[str]:
    """The values in a list such as "1-20" or "skull, red sword"."""
    values: list[str] = []
    for word in filter(None, map(str.strip, re.split(r"[,;\n]", text))):
        span = re.fullmatch(r"([0-9]{1,3})\s*(?:-|\N{EN DASH}|to)\s*([0-9]{1,3})", word)
        if span and int(span[1]) < int(span[2]):
            values += map(str, range(int(span[1]), int(span[2]) + 1))
        else:
            values.append(clean_name(word))
    if len(values) > MOST_VALUES:
        raise DataSetError(f"name at most {MOST_VALUES} classes at a time")
    return values


def as_spelled(dataset: DataSet, picture: Picture) -> Picture:
    """The picture with a model's values in the set's own spelling."""
    labels = (
        replace(label, value=label.value and (known_as(label.value, dataset.kinds.get(label.kind, ())) or label.value))
        for label in picture.labels
    )
    return replace(picture, labels=tuple(labels))
