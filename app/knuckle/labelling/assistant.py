"""Keeps proposals up to date: in the background, and at once for a picture that is about to be shown."""

import threading

from knuckle.labelling.desk import Desk
from knuckle.labelling.guesses import Guesser, examples_of
from knuckle.labelling.kinds import name_classes
from knuckle.labelling.proposals import Readers, proposed
from knuckle_training.datasets import Picture
from knuckle_vision.errors import InputError

IDLE_S = 0.5
RELEARN_SHARE = 0.1  # of the examples: with fewer new ones than this, guessing everything again is not worth its time
PICTURES_A_ROUND = 25  # between two looks at whether there are new examples


class Assistant:
    """`pieces` is the kind, or the list of kinds, that new proposals are for."""

    def __init__(self, desk: Desk, readers: Readers, pieces: str) -> None:
        self.desk, self.readers = desk, readers
        self._busy = threading.Lock()
        self._guessers: dict[str, Guesser] = {}
        self._to_read: set[str] = set()  # have labels, but of the kind before
        self._fresh: set[str] = set()
        self.use(pieces)

    def use(self, pieces: str, again: bool = False) -> None:
        """With `again`, waiting pictures lose their proposals for new ones, unless they have a confirmed label."""
        reader = self.readers.open(pieces)
        with self._busy, self.desk.lock:
            for kind, values in reader.values.items():
                name_classes(self.desk.dataset, kind, map(str, values))
            self.pieces, self._reader = pieces, reader
            if again:
                self._to_read, self._fresh = set(self.desk.worklist), set()

    def refresh(self, picture_id: str, hidden_only: bool = False) -> None:
        with self._busy:
            before = self.desk.dataset.get(picture_id)
            if before is None or before.confirmed or picture_id in self._fresh:
                return
            try:
                after = self._proposal(before)
                with self.desk.lock:
                    if (hidden_only and self.desk.is_on_show(picture_id)) or not self.desk.propose(before, after):
                        return
            except InputError:
                pass  # the page says what is wrong when it comes to that picture, or to saving
            self._fresh.add(picture_id)
            self._to_read.discard(picture_id)

    def work(self) -> bool:
        """Do a little of what there is to do. False if there was nothing."""
        self._learn()
        with self.desk.lock:
            due = [each for each in self.desk.worklist if each not in self._fresh and not self.desk.is_on_show(each)]
        for picture_id in due[:PICTURES_A_ROUND]:
            self.refresh(picture_id, hidden_only=True)
        return bool(due)

    def run(self, stop: threading.Event) -> None:
        while not stop.wait(0 if self.work() else IDLE_S):
            pass

    def _learn(self) -> None:
        for kind in set(self.desk.dataset.kinds) - self.readers.known:
            examples, earlier = examples_of(self.desk, kind), self._guessers.get(kind)
            changed = len(examples.keys() ^ (earlier.examples.keys() if earlier else set()))
            if examples and changed > RELEARN_SHARE * len(examples) and len(self.desk.worklist):
                guesser = Guesser(self.desk, kind, examples, earlier, self.readers.threads)
                with self._busy:
                    self._guessers[kind], self._fresh = guesser, set()

    def _proposal(self, picture: Picture) -> Picture:
        never_read = picture.sureness is None and not picture.labels
        has_truth = picture.unboxed or any(label.confirmed for label in picture.labels)
        to_read = (never_read or picture.id in self._to_read) and not has_truth
        if not to_read and not any(guesser.wants(picture) for guesser in self._guessers.values()):
            return picture
        bgr = self.desk.dataset.load(picture)
        if to_read:
            picture = proposed(picture, self._reader.read(bgr))
        for guesser in self._guessers.values():
            if guesser.wants(picture):
                picture = guesser.guess(picture, bgr)
        return picture
