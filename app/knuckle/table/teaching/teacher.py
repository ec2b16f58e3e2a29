"""Keeps the table's reader, and teaches it each answer and correction while the game goes on."""

import secrets
import shutil
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Self

from knuckle.errors import Conflict, NotFound, StorageError
from knuckle.scoring.scorer import count_in_view
from knuckle.table.table import Table
from knuckle.table.teaching.lessons import Lessons, pack_folders, packs_for
from knuckle.table.teaching.samples import samples_of, shown_pieces
from knuckle_models.card import ModelError
from knuckle_models.packs.pack import Pack
from knuckle_models.packs.samples import Sample
from knuckle_models.runtime import Array
from knuckle_training.teach.teaching import MOST_UNCONFIRMED, first_of_each
from knuckle_vision.reading import Value
from knuckle_vision.still.reader import Reader, UnknownKind, parse_kinds
from knuckle_vision.still.samples import cut_sample

CHECKED_THROWS = 30  # the latest that were scored and left to stand, which a lesson must not spoil
THROW, SHOWN = "throw ", "shown "  # how the id of a sample's picture begins


@dataclass(frozen=True)
class Taught:
    """What the pieces of the game on the table have been taught."""

    kind: str | None = None  # if they are of one kind that the camera reads, and so can be shown to it
    values: Sequence[Value] = ()
    throws: int = 0
    shown: int = 0
    may_forget: bool = False


class Teacher:
    """Learns in a thread of its own inside `with`, from what the store says, so Undo takes a lesson back too.

    `packs` are those from the command line, and `stand_ins` has the kind that is read in place of a game's own.
    `on_change` is called when a reader that it handed out is no longer the one that learns.
    """

    def __init__(
        self,
        table: Table,
        data: Path,
        packs: Sequence[Pack] = (),
        threads: int | None = None,
        stand_ins: Mapping[str, str] | None = None,
    ) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self._table, self._data, self._packs, self._threads = table, data, packs, threads
        self._stand_ins = stand_ins or {}
        self._reader: Reader | None = None
        self._lessons: dict[str, Lessons] = {}
        self._lock = threading.RLock()  # never taken inside the table's
        self._changed, self._stopping = threading.Event(), False
        self._thread = threading.Thread(target=self._run, name="teacher", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping = True
        self._changed.set()
        self._thread.join()

    def reader_for(self, pieces: str) -> Reader:
        """The one reader for a game's kind of piece. Raises UnknownKind or ModelError."""
        with self._lock:
            kinds = self._kinds(pieces)
            if self._reader is None or self._reader.kinds != kinds:
                reader = Reader(",".join(kinds), self._threads, packs=packs_for(self._data, kinds, self._packs))
                lessons = {kind: Lessons(reader, kind, self._data) for kind in kinds}
                if self._reader is not None:
                    self.on_change()
                self._reader, self._lessons = reader, lessons
            return self._reader

    def catch_up(self) -> None:
        """Learn what the players have settled, and unlearn what they have taken back. Other kinds wait their game."""
        with self._lock:
            with self._table.stored() as store:
                untaught = store.answers.untaught()
            kinds = self._kinds_in_play() if untaught else []
            for arrival, kind, answer in untaught:
                if kind in kinds and not self._stopping:
                    self._learn_throw(arrival, answer)
                    with self._table.stored() as store, store.transaction():
                        store.answers.mark_taught(arrival, answer)

    def taught(self) -> Taught:
        with self._lock:
            kinds = self._kinds_in_play()
            adapted = any(pack_folders(self._data, kind)[1].exists() for kind in kinds)
            try:
                every = self._in_play() if kinds else []
            except ModelError:
                return Taught(may_forget=True)
            pictures = {one.listed.picture for lessons in every for one in lessons.samples if one.listed.confirmed}
            throws = sum(picture.startswith(THROW) for picture in pictures)
            kind, values = (every[0].kind, every[0].values) if len(every) == 1 else (None, ())
            return Taught(kind, values, throws, len(pictures) - throws, adapted or bool(pictures))

    def forget(self) -> None:
        """The game's pieces read again as if nothing had been taught here."""
        with self._lock:
            kinds = self._kinds_in_play()
            with self._table.stored() as store, store.transaction():
                for arrival, kind, answer in store.answers.untaught():
                    if kind in kinds:
                        store.answers.mark_taught(arrival, answer)
            try:
                for folder in (folder for kind in kinds for folder in pack_folders(self._data, kind)):
                    if folder.exists():
                        shutil.rmtree(folder)
            except OSError as error:
                raise StorageError(f"{error.filename} cannot be removed: {error.strerror}.") from error
            finally:
                self._reader, self._lessons = None, {}
                self.on_change()

    # Meet your pieces.

    def show(self, bgr: Array, area: Array | None, value: str) -> list[str]:
        """Learn that every piece in the picture shows this value. Each gets a picture id of its own."""
        with self._meeting() as lessons:
            if value not in map(str, lessons.values):
                raise Conflict(f"This game's pieces ({lessons.kind}) have no such value.")
            expected = self._table.expected
            assert expected and self._reader
            found = shown_pieces(self._reader, bgr, area, count_in_view(expected) or expected.count)
            if not found:
                raise Conflict("No piece was found. Set them apart in the tray, and take your hand away.")
            samples = [cut_sample(bgr, piece, value, SHOWN + secrets.token_hex(6)) for piece in found]
            lessons.drop({sample.listed.picture for sample in lessons.samples if not sample.listed.confirmed})
            if not lessons.learn(samples):
                raise Conflict("They look just like pieces that were given another value. Check how they lie.")
            lessons.save()
            return [sample.listed.picture for sample in samples]

    def take_back(self, picture: str) -> None:
        with self._meeting() as lessons:
            lessons.drop({picture})
            lessons.save()

    def close_up(self, picture: str) -> bytes:
        with self._meeting() as lessons:
            for sample in lessons.samples:
                if sample.listed.picture == picture:
                    return sample.jpeg
        raise NotFound("That picture is no longer kept.")

    def unsure_values(self, pictures: Collection[str]) -> list[Value]:
        """Of the values that these pictures showed, those of which it needs to see more."""
        with self._meeting() as lessons:
            unsure = lessons.unsure_values(sample for sample in lessons.samples if sample.listed.picture in pictures)
            return [value for value in lessons.values if value in unsure]

    @contextmanager
    def _meeting(self) -> Iterator[Lessons]:
        with self._lock:
            if len(self._kinds_in_play()) != 1:
                raise Conflict("Start a game with one kind of piece that the camera can read.")
            try:
                [lessons] = self._in_play()
            except ModelError as error:
                raise Conflict(f"{error}.") from error
            yield lessons

    def _kinds(self, pieces: str) -> list[str]:
        return parse_kinds(self._stand_ins.get(pieces, pieces), [kind for pack in self._packs for kind in pack.kinds])

    def _kinds_in_play(self) -> list[str]:
        try:
            return self._kinds(expected.pieces) if (expected := self._table.expected) else []
        except UnknownKind:
            return []

    def _in_play(self) -> list[Lessons]:
        assert self._table.expected
        self.reader_for(self._table.expected.pieces)
        return list(self._lessons.values())

    def _run(self) -> None:
        with self._table.feed.waking(self._changed.set):
            while not self._stopping:
                try:
                    self.catch_up()
                    self._table.report("teaching", None)
                except Exception as fault:  # the evening has to go on, and the next change tries again
                    self._table.report("teaching", f"The last answer was not learnt. {fault}")
                self._changed.wait()
                self._changed.clear()

    def _learn_throw(self, arrival: int, answer: str | None) -> None:
        for lessons in self._in_play():
            lessons.drop({f"{THROW}{arrival}"})
            if samples := self._samples(arrival, answer, lessons.kind) if answer else []:
                lessons.learn([*self._left_to_stand(lessons), *samples])
            lessons.save()

    def _left_to_stand(self, lessons: Lessons) -> list[Sample]:
        """Of the throws since the last lesson, oldest first."""
        known = {sample.listed.picture for sample in lessons.samples}
        with self._table.stored() as store:
            latest = store.answers.left_to_stand(CHECKED_THROWS)
        new = takewhile(lambda arrival: f"{THROW}{arrival}" not in known, latest)
        samples = (sample for arrival in new for sample in self._samples(arrival, None, lessons.kind))
        return first_of_each(samples, MOST_UNCONFIRMED)[::-1]

    def _samples(self, arrival: int, answer: str | None, kind: str) -> list[Sample]:
        try:
            with self._table.stored() as store:
                pictures, reading = store.picture_of(arrival)
        except NotFound:
            return []
        return [*samples_of(pictures.whole, reading, answer, kind, f"{THROW}{arrival}")]
