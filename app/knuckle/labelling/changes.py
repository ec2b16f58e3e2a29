"""What a person can do to a picture's labels. Each change is a request's body, and gives the picture as it then is."""

from collections import Counter
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from knuckle_training.datasets import By, DataSetError, Label, Picture
from knuckle_training.datasets.picture import Box
from knuckle_vision.reading import Contact


class _Body(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Accept(_Body):
    do: Literal["accept"]

    def apply(self, picture: Picture) -> Picture:
        if any(label.value is None for label in picture.labels):
            raise DataSetError("A box has no value yet. Give it one, or delete it.")
        labels = tuple(label if label.confirmed else replace(label, by=By.PERSON) for label in picture.labels)
        return replace(picture, labels=labels, confirmed=True, partial=False)


class SetValue(_Body):
    do: Literal["value"]
    index: int
    kind: str
    value: str

    def apply(self, picture: Picture) -> Picture:
        label = replace(_label(picture, self.index), kind=self.kind, value=self.value, by=By.PERSON)
        return _with_label(picture, self.index, label)


class Draw(_Body):
    do: Literal["draw"]
    kind: str
    box: Box

    def apply(self, picture: Picture) -> Picture:
        return replace(picture, labels=(*picture.labels, Label(self.kind, None, self.box)), confirmed=False)


class Move(_Body):
    """The outline moves and stretches with its box."""

    do: Literal["move"]
    index: int
    box: Box

    def apply(self, picture: Picture) -> Picture:
        label = _label(picture, self.index)
        old, new = np.reshape(label.box, (2, 2)), np.reshape(self.box, (2, 2))
        points = (np.reshape(label.outline, (-1, 2)) - old[0]) * (new[1] - new[0]) / (old[1] - old[0]) + new[0]
        outline = tuple((x, y) for x, y in points.round(2).tolist())
        return _with_label(picture, self.index, replace(label, box=self.box, outline=outline))


class Delete(_Body):
    do: Literal["delete"]
    index: int

    def apply(self, picture: Picture) -> Picture:
        _label(picture, self.index)
        return replace(picture, labels=picture.labels[: self.index] + picture.labels[self.index + 1 :])


class SetContact(_Body):
    do: Literal["contact"]
    contact: Contact

    def apply(self, picture: Picture) -> Picture:
        return replace(picture, contact=self.contact)


Change = Annotated[Accept | SetValue | Draw | Move | Delete | SetContact, Field(discriminator="do")]


class CropLabel(_Body):
    """What a person says of one crop in the grid. Without a value, it is not a piece."""

    picture: str
    box: Box
    value: str | None

    def apply(self, picture: Picture) -> Picture:
        """The last crop confirms its picture too, unless that has more to it than the grid shows."""
        index = next((index for index, label in enumerate(picture.labels) if label.box == self.box), None)
        if index is None:  # it went while the grid was open
            return picture
        if self.value is None:
            picture = Delete(do="delete", index=index).apply(picture)
        else:
            kind = _label(picture, index).kind
            picture = SetValue(do="value", index=index, kind=kind, value=self.value).apply(picture)
        all_seen = bool(picture.labels) and not picture.partial and picture.contact is None
        done = all_seen and all(label.confirmed for label in picture.labels)
        return replace(picture, confirmed=picture.confirmed or done)


def _label(picture: Picture, index: int) -> Label:
    if not 0 <= index < len(picture.labels):
        raise DataSetError("That box is no longer there.")
    return picture.labels[index]


def _with_label(picture: Picture, index: int, label: Label) -> Picture:
    """A box that gets its first value takes the place of that value without a box, if there is one."""
    unboxed = Counter(picture.unboxed)
    if picture.labels[index].value is None and label.face:
        unboxed[label.face] -= 1
    labels = (*picture.labels[:index], label, *picture.labels[index + 1 :])
    return replace(picture, labels=labels, unboxed=tuple(unboxed.elements()))
