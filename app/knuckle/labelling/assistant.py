"""Keeps proposals up to date: in the background, and at once for a picture that is about to be shown."""

import threading
from collections import deque

from knuckle.labelling.guesses import Guesser, examples_of
from knuckle.labelling.kinds import name_classes
from knuckle.labelling.proposals import Readers, proposed
from knuckle.labelling.scenery import Scenery
from knuckle.labelling.session import Session
from knuckle_training.datasets import Picture
from knuckle_vision.errors import InputError

IDLE_S = 0.5
RELEARN_SHARE = 0.1  # of the examples: with fewer new ones than this, guessing everything again is not worth its time
PICTURES_A_ROUND = 25  # between two looks at whether there are new examples


class Assistant:
    """`pieces` is the kind, or the list of kinds, that new proposals are for.

    Models run outside the session's lock, so that a person never waits for a picture other than their own.
    """

    def __init__(self, session: Session, readers: Readers, pieces: str) -> None:
        self.session, self.readers = session, readers
        self._guessers: dict[str, Guesser] = {}
        self._scenery = Scenery(session.dataset, [])
        self._to_read: set[str] = set()  # have labels, but of the kind before
        self._fresh: set[str] = set()  # a new set whenever there is more to go by
        self._due: deque[str] = deque()
        self._planned_for: tuple[set[str], int] = set(), 0  # `_fresh`, and the size of the data set
        self.use(pieces)

    def use(self, pieces: str, again: bool = False) -> None:
        """With `again`, waiting pictures lose their proposals for new ones, unless they have a confirmed label."""
        reader = self.readers.open(pieces)
        with self.session.lock:
            for kind, values in reader.values.items():
                name_classes(self.session.dataset, kind, map(str, values))
            self.pieces, self._reader = pieces, reader
            if again:
                self._to_read, self._fresh = set(self.session.worklist), set()

    def refresh(self, picture_id: str, hidden_only: bool = False) -> None:
        with self.session.lock:
            before, fresh, to_read = self.session.dataset.get(picture_id), self._fresh, self._to_read
        if before is None or before.confirmed or picture_id in fresh:
            return
        try:
            after = self._proposal(before, picture_id in to_read)
            with self.session.lock:
                is_outdated = to_read is not self._to_read or (hidden_only and self.session.is_on_show(picture_id))
                if is_outdated or not self.session.propose(before, after):
                    return
        except InputError:
            pass  # the page says what is wrong when it comes to that picture, or to saving
        fresh.add(picture_id)
        to_read.discard(picture_id)

    def work(self) -> bool:
        """Do a little of what there is to do. False if there was nothing."""
        if self._new_kinds() and self.session.worklist:
            self._learn_scenery()
            self._learn_values()
        self._plan()
        count = min(len(self._due), PICTURES_A_ROUND)
        for _ in range(count):
            self.refresh(self._due.popleft(), hidden_only=True)
        return count > 0

    def run(self, stop: threading.Event) -> None:
        while not stop.wait(0 if self.work() else IDLE_S):
            pass

    def _plan(self) -> None:
        """Go through the worklist only after a change, so that a large set costs nothing while a person works."""
        with self.session.lock:
            fresh, size = self._planned_for
            if fresh is not self._fresh or size < len(self.session.dataset):
                self._due = deque(self.session.worklist)
            self._planned_for = self._fresh, len(self.session.dataset)

    def _new_kinds(self) -> set[str]:
        return set(self.session.dataset.kinds) - self.readers.known

    def _learn_scenery(self) -> None:
        with self.session.lock:
            pictures = self.session.tidied()
        if pictures != self._scenery.pictures:
            self._scenery, self._fresh = Scenery(self.session.dataset, pictures), set()

    def _learn_values(self) -> None:
        for kind in self._new_kinds():
            examples, earlier = examples_of(self.session, kind), self._guessers.get(kind)
            changed = len(examples.keys() ^ (earlier.examples.keys() if earlier else set()))
            if examples and changed > RELEARN_SHARE * len(examples):
                guesser = Guesser(self.session, kind, examples, earlier, self.readers.threads)
                self._guessers, self._fresh = self._guessers | {kind: guesser}, set()

    def _proposal(self, picture: Picture, again: bool) -> Picture:
        never_read = picture.sureness is None and not picture.labels
        has_truth = picture.unboxed or any(label.confirmed for label in picture.labels)
        to_read, new_kinds = (never_read or again) and not has_truth, self._new_kinds()
        is_open = any(label.kind in new_kinds and not label.confirmed for label in picture.labels)
        if not (to_read or (is_open and (self._guessers or self._scenery.pictures))):
            return picture
        bgr = self.session.dataset.load(picture)
        if to_read:
            picture = proposed(picture, self._reader.read(bgr))
        picture = self._scenery.clear(picture, bgr, new_kinds)
        for guesser in self._guessers.values():
            picture = guesser.guess(picture, bgr)
        return picture
