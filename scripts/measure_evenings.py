"""Plays rendered evenings to the watcher, with the rig's knowledge on and off, and counts what it gets wrong.

python scripts/measure_evenings.py --throws 1000
"""

import argparse
from collections import Counter, deque
from collections.abc import Iterator, Sequence

import cv2

from knuckle.scoring.throws import as_move
from knuckle.table.teaching.samples import samples_of
from knuckle_training.recipe import HELD_OUT_SCENES
from knuckle_training.render.generators.evening import COUNTS, Evening, Throw
from knuckle_training.teach.teaching import Teaching
from knuckle_vision.media.frames import Frame
from knuckle_vision.motion.watcher import Amended, Watcher
from knuckle_vision.reading import Contact, Reading, Status
from knuckle_vision.rig.knowledge import Rig
from knuckle_vision.still.reader import Reader

FPS = 10
WARM_UP = 30  # throws of each evening, whose questions are not counted
SILENT = "wrong", "lost", "doubled"


class Table:
    """A watcher, and players who answer its questions truly. It learns from their answers, as a real table does."""

    def __init__(self, kind: str, rig: Rig | None, learns: bool) -> None:
        reader = Reader(kind, threads=1)
        self.watcher, self._teaching = Watcher(reader, live=True, rig=rig), Teaching(reader, kind) if learns else None
        self.readings: list[list[Reading]] = []  # for each throw, all that came until the next, as last amended
        self._last: tuple[Frame, Reading] | None = None

    def begin(self, throw: Throw, before: Throw | None) -> None:
        if self._teaching and before and self._last and self._last[1].status is Status.UNSURE:
            (frame, reading), answer = self._last, as_move(before.values, before.contact)
            jpeg = cv2.imencode(".jpg", frame.bgr)[1].tobytes()
            self._teaching.learn([*samples_of(jpeg, reading, answer, self._teaching.kind, str(len(self.readings)))])
        self.watcher.count, self._last = throw.count, None
        self.readings.append([])

    def see(self, frame: Frame) -> None:
        event = self.watcher.update(frame)
        if isinstance(event, Reading):
            self.readings[-1].append(event)
            self._last = frame, event
        elif isinstance(event, Amended):
            next(earlier for earlier in reversed(self.readings) if earlier)[-1] = event.reading
            self._last = self._last and (frame, event.reading)


def play(evening: Evening, tables: Sequence[Table]) -> None:
    coming, before = deque(evening.throws), None
    for time_s, bgr in evening.frames(FPS):
        if coming and (before is None or coming[0].began_s <= time_s):
            for table in tables:
                table.begin(coming[0], before)
            before = coming.popleft()
        frame = Frame(time_s, bgr)
        for table in tables:
            table.see(frame)


def faults(throw: Throw, readings: Sequence[Reading]) -> Iterator[str]:
    sure = [reading for reading in readings if reading.status is Status.OK]
    if not readings:
        yield "lost"
    elif len(sure) > 1:
        yield "doubled"
    elif sure and not _is_right(throw, sure[0]):
        yield "wrong"
    if len(sure) < len(readings):
        yield "asked"


def _is_right(throw: Throw, reading: Reading) -> bool:
    same_faces = Counter(reading.values) == Counter(throw.values)
    return reading.contact == throw.contact and (same_faces or throw.contact is Contact.TOUCHING)


def measure(
    kind: str, seeds: range, throws: int, modes: Sequence[str], learns: bool = True, show: bool = False
) -> dict[str, Counter[str]]:
    totals = {mode: Counter[str]() for mode in modes}
    for seed in seeds:
        evening = Evening(kind, HELD_OUT_SCENES + seed, throws)
        tables = [Table(kind, Rig() if mode == "on" else None, learns) for mode in modes]
        play(evening, tables)
        for mode, table in zip(modes, tables, strict=True):
            for number, (throw, readings) in enumerate(zip(evening.throws, table.readings, strict=True)):
                wrong = list(faults(throw, readings))
                totals[mode].update(["throws", *wrong])
                if number >= WARM_UP:
                    totals[mode].update(["later", *["asked later"] * ("asked" in wrong)])
                if show and wrong:
                    got = [(f"{one.time_s:.1f} s", *one.values, one.contact, one.reason) for one in readings]
                    truth = f"{throw.rest_s:.1f} s", *throw.values, throw.contact, *throw.trouble
                    print(f"{kind} {seed}/{number} {mode}", *wrong, _words(truth), "as", *map(_words, got), flush=True)
    return totals


def _words(parts: Sequence[object]) -> str:
    return f"[{' '.join(str(part) for part in parts if part is not None)}]"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pieces", action="append", help="a kind; by default dice, pigs and bones")
    parser.add_argument("--throws", type=int, default=1000, help="of each kind")
    parser.add_argument("--evening", type=int, default=100, help="the throws of one evening")
    parser.add_argument("--seed", type=int, default=3000, help="of the first evening; those below 3000 were tuned on")
    parser.add_argument("--knowledge", action="append", choices=("on", "off"))
    parser.add_argument("--no-learning", action="store_true", help="learn nothing from the players' answers")
    parser.add_argument("--show", action="store_true", help="print each throw that was wrong or asked about")
    options = parser.parse_args(arguments)
    cv2.setNumThreads(1)
    seeds = range(options.seed, options.seed + max(1, options.throws // options.evening))
    for kind in options.pieces or COUNTS:
        modes = options.knowledge or ("on", "off")
        totals = measure(kind, seeds, options.evening, modes, not options.no_learning, options.show)
        for mode, total in totals.items():
            silent = ", ".join(f"{total[fault]} {fault}" for fault in SILENT)
            asked = f"{total['asked']} asked; {total['asked later']} of the {total['later']} after the first {WARM_UP}"
            print(f"{kind}, knowledge {mode}: {total['throws']} throws, {silent}, {asked}", flush=True)


if __name__ == "__main__":
    main()
