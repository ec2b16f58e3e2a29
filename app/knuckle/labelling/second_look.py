"""Finds the confirmed labels that the model strongly disputes."""

from collections import deque
from collections.abc import Mapping
from contextlib import suppress

from knuckle.labelling.lessons import Dispute, Key, Lesson
from knuckle.labelling.session import Session
from knuckle_training.datasets import Label, Picture
from knuckle_vision.errors import InputError


class SecondLook:
    """A lesson judges its own examples. `work` goes through the labels that the set had besides, once."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._disputes: dict[Key, Dispute] = {}
        self._due = deque(picture.id for picture in session.dataset if any(one.confirmed for one in picture.labels))

    def of(self, picture: Picture, label: Label) -> Dispute | None:
        is_open = label.confirmed and not label.checked
        return self._disputes.get(Key(picture.id, label.box, label.value)) if is_open else None

    def picture_ids(self) -> list[str]:
        """One for each disputed label, the most disputed first."""
        with self._session.lock:
            return [
                picture.id
                for key in sorted(self._disputes, key=lambda key: -self._disputes[key].confidence)
                if (picture := self._session.dataset.get(key.picture))
                for label in picture.labels
                if (label.box, label.value) == key[1:] and self.of(picture, label)
            ]

    def note(self, verdicts: Mapping[Key, Dispute | None]) -> None:
        with self._session.lock:
            self._disputes = {key: dispute for key, dispute in {**self._disputes, **verdicts}.items() if dispute}

    def work(self, lessons: Mapping[str, Lesson]) -> bool:
        """Look at one picture. False if none was left."""
        if not self._due:
            return False
        picture = self._session.dataset.get(self._due.popleft())
        labels = {
            key: label
            for label in (picture.labels if picture else ())
            if picture and label.confirmed and not label.checked and label.kind in lessons
            if (key := Key(picture.id, label.box, label.value)) not in lessons[label.kind].examples
        }
        if picture and labels:
            with suppress(InputError):
                bgr = self._session.dataset.load(picture)
                self.note({key: lessons[label.kind].dispute(label, bgr) for key, label in labels.items()})
        return True
