"""Plays rendered evenings to the watcher, with the rig's knowledge on and off, and counts what it gets wrong.

python scripts/measure_evenings.py --throws 1000
"""

import argparse
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence

import cv2

from knuckle_training.recipe import HELD_OUT_SCENES
from knuckle_training.render.generators.evening import COUNTS, Evening, Throw
from knuckle_vision.media.frames import Frame
from knuckle_vision.motion.watcher import Amended, Watcher
from knuckle_vision.reading import Contact, Reading, Status
from knuckle_vision.rig.knowledge import Rig
from knuckle_vision.still.reader import Reader

FPS = 10
WARM_UP = 30  # throws of each evening, whose questions are not counted
SILENT = "wrong", "lost", "doubled"


def watched(evening: Evening, watchers: Sequence[Watcher]) -> list[list[list[Reading]]]:
    """For each watcher and each throw, the readings that came from its start to the next one's, as last amended."""
    starts_s = [throw.began_s for throw in evening.throws]
    found: list[list[list[Reading]]] = [[[] for _ in starts_s] for _ in watchers]
    for time_s, bgr in evening.frames(FPS):
        frame, number = Frame(time_s, bgr), max(0, bisect_right(starts_s, time_s) - 1)
        for watcher, readings in zip(watchers, found, strict=True):
            watcher.count = evening.throws[number].count
            event = watcher.update(frame)
            if isinstance(event, Reading):
                readings[number].append(event)
            elif isinstance(event, Amended):
                next(earlier for earlier in reversed(readings) if earlier)[-1] = event.reading
    return found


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


def measure(kind: str, seeds: range, throws: int, modes: Sequence[str], show: bool = False) -> dict[str, Counter[str]]:
    reader, totals = Reader(kind, threads=1), {mode: Counter[str]() for mode in modes}
    for seed in seeds:
        evening = Evening(kind, HELD_OUT_SCENES + seed, throws)
        watchers = [Watcher(reader, live=True, rig=Rig() if mode == "on" else None) for mode in modes]
        for mode, found in zip(modes, watched(evening, watchers), strict=True):
            for number, (throw, readings) in enumerate(zip(evening.throws, found, strict=True)):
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
    parser.add_argument("--seed", type=int, default=1000, help="of the first evening; those below 100 were tuned on")
    parser.add_argument("--knowledge", action="append", choices=("on", "off"))
    parser.add_argument("--show", action="store_true", help="print each throw that was wrong or asked about")
    options = parser.parse_args(arguments)
    cv2.setNumThreads(1)
    seeds = range(options.seed, options.seed + max(1, options.throws // options.evening))
    for kind in options.pieces or COUNTS:
        totals = measure(kind, seeds, options.evening, options.knowledge or ("on", "off"), options.show)
        for mode, total in totals.items():
            silent = ", ".join(f"{total[fault]} {fault}" for fault in SILENT)
            asked = f"{total['asked']} asked; {total['asked later']} of the {total['later']} after the first {WARM_UP}"
            print(f"{kind}, knowledge {mode}: {total['throws']} throws, {silent}, {asked}", flush=True)


if __name__ == "__main__":
    main()
