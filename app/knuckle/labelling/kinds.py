"""Kinds and their classes, as people name them and as a data set spells them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from knuckle_rules.pieces import VALUES
from knuckle_training.datasets import DataSet, DataSetError, Picture, known_as
from knuckle_training.datasets.names import clean_name

MOST_VALUES = 120  # the faces of the largest die that is sold
_SPAN = re.compile(r"\b([0-9]{1,3})\s*(?:-|\N{EN DASH}|\.{2,3}|\N{HORIZONTAL ELLIPSIS}|to)\s*([0-9]{1,3})\b")
SHIPPED_VALUES = {kind: tuple(map(str, values)) for kind, values in VALUES.items()}


def usual_kind(dataset: DataSet) -> str:
    """The kind that the set has most of."""
    counts = Counter(label.kind for picture in dataset for label in picture.labels)
    return max(dataset.kinds, key=lambda kind: counts[kind], default="d6")


def with_classes(dataset: DataSet, kind: str, values: Iterable[str]) -> tuple[str, ...]:
    """A kind's classes, with its usual values and `values`, except those that it has in another spelling."""
    named = list(dataset.kinds.get(kind, ()))
    for value in *SHIPPED_VALUES.get(kind, ()), *values:
        if not known_as(value, named):
            named.append(value)
    return tuple(named)


def name_classes(dataset: DataSet, kind: str, values: Iterable[str] = ()) -> None:
    dataset.name_classes(kind, with_classes(dataset, kind, values))


def typed_values(text: str) -> list[str]:
    """The values in a list such as "1-20", "1 2 3 4" or "skull, red sword"."""
    values: list[str] = []
    for item in re.split(r"[,;\n]", _SPAN.sub(r"\1-\2", text)):
        words = item.split()
        for word in words if all(word[0].isdigit() for word in words) else [item]:
            span = _SPAN.fullmatch(word)
            if span and int(span[1]) < int(span[2]):
                values += map(str, range(int(span[1]), int(span[2]) + 1))
            else:
                values.append(clean_name(word))
    if len(values) > MOST_VALUES:
        raise DataSetError(f"name at most {MOST_VALUES} classes at a time")
    return list(dict.fromkeys(values))


def odd_one_out(values: Sequence[str]) -> str | None:
    """The only one of several that is no number, such as "2O"."""
    odd = [value for value in values if not value.isdecimal()]
    return odd[0] if len(odd) == 1 and len(values) > 2 else None


def as_spelled(dataset: DataSet, picture: Picture) -> Picture:
    """The picture with a model's values in the set's own spelling."""
    labels = (
        replace(label, value=label.value and (known_as(label.value, dataset.kinds.get(label.kind, ())) or label.value))
        for label in picture.labels
    )
    return replace(picture, labels=tuple(labels))
