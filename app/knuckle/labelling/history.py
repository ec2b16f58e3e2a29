"""What people have done to a data set while the command runs, so that each step can be undone and redone."""

import secrets
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from knuckle.errors import Stale
from knuckle.labelling.worklist import Pile
from knuckle.web.changes import Sent
from knuckle_training.datasets import By, DataSet, DataSetError, Picture
from knuckle_training.datasets.folder import Edit

MOST_STEPS = 500

Kinds = dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class State:
    pictures: Mapping[str, Picture | None]  # by id; None for one that is not in the set
    kinds: Kinds | None = None  # None unless the step changes them


@dataclass(frozen=True)
class Step:
    what: str  # such as "accepting a.jpg"
    before: State
    after: State
    pile: Pile | None = None  # if it was made in the grid
    id: str = field(default_factory=lambda: secrets.token_hex(4))


class History:
    """Call its methods with the data set locked."""

    def __init__(self, dataset: DataSet) -> None:
        self._dataset = dataset
        self.done: deque[Step] = deque(maxlen=MOST_STEPS)
        self.undone: deque[Step] = deque()

    def do(self, what: str, edit: Edit, pile: Pile | None = None) -> None:
        """An edit that changes nothing is no step."""
        pictures: dict[str, Picture | None] = {picture.id: picture for picture in edit.saved}
        after = State(pictures | dict.fromkeys(picture.id for picture in edit.removed), edit.kinds)
        kinds = None if edit.kinds is None else dict(self._dataset.kinds)
        before = State({picture_id: self._dataset.get(picture_id) for picture_id in after.pictures}, kinds)
        if after != before:
            self._dataset.apply(edit)
            self.done.append(Step(what, before, after, pile))
            self.undone.clear()

    def undo(self, sent: Sent) -> Step:
        return self._reverse(self.done, self.undone, sent, "undo")

    def redo(self, sent: Sent) -> Step:
        return self._reverse(self.undone, self.done, sent, "redo")

    def _reverse(self, source: deque[Step], target: deque[Step], sent: Sent, verb: str) -> Step:
        if not source:
            raise DataSetError(f"There is nothing to {verb}.")
        step, dataset = source[-1], self._dataset
        sent.require(step.id, f"Something else was done meanwhile. The next thing to {verb} is {step.what}.")
        if any(_handiwork(dataset.get(key)) != _handiwork(then) for key, then in step.after.pictures.items()):
            source.pop()
            raise Stale(f"It is too late to {verb} {step.what}, since another command has changed the same labels.")
        saved = tuple(filter(None, step.before.pictures.values()))
        removed = tuple(now for key, then in step.before.pictures.items() if not then and (now := dataset.get(key)))
        dataset.apply(Edit(saved, removed, self._kinds_before(step)))
        source.pop()
        target.append(replace(step, before=step.after, after=step.before, id=secrets.token_hex(4)))
        return step

    def _kinds_before(self, step: Step) -> Kinds | None:
        """With the classes that have been named since, or that other pictures have come to use."""
        if step.before.kinds is None or step.after.kinds is None:
            return None
        others = [picture for picture in self._dataset if picture.id not in step.before.pictures]
        faces = {face for picture in others for face in picture.faces}
        used, kinds = {label.kind for picture in others for label in picture.labels}, dict(step.before.kinds)
        for kind, values in self._dataset.kinds.items():
            kept = [value for value in values if value not in step.after.kinds.get(kind, ()) or (kind, value) in faces]
            if kept or kind in used or kind not in step.after.kinds:
                kinds[kind] = tuple(dict.fromkeys((*kinds.get(kind, ()), *kept)))
        return kinds


def _handiwork(picture: Picture | None) -> object:
    """The part of a picture's labels that no model changes."""
    if picture is None:
        return None
    given = [(label.kind, label.value, label.box, label.checked) for label in picture.labels if label.by != By.MODEL]
    drawn = ([label.box for label in picture.labels], picture.contact) if picture.edited else None
    return picture.confirmed, given, picture.unboxed, drawn
