#!/usr/bin/env python3
"""Measures how a table learns as it plays, on photos. Each folder needs a labels.jsonl.

Every source gets a new table, which is shown its photos in a seeded order. The players answer each question and
correct each misread. Each photo is read before it is learnt from, and once more at the end.
"""

import argparse
import json
import random
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import closing
from functools import cache
from pathlib import Path

import cv2

from knuckle.table.rig.pictures import pictures_of
from knuckle.table.store import Store
from knuckle.table.table import Table
from knuckle.table.teaching.teacher import Teacher
from knuckle_vision.media.pictures import load_picture
from knuckle_vision.reading import Status
from knuckle_vision.still.reader import Reader

RANKS = "silent", "asked", "sure"  # from the worst result to the best


@cache
def untaught(kind):
    return Reader(kind, threads=1)


def result(reading, row):
    right = sorted(map(str, reading.values)) == sorted(map(str, row["values"]))
    return "asked" if reading.status is Status.UNSURE else "sure" if right else "silent"


def settle(table, row):
    """Answers the question, or corrects the throw that was scored."""
    game, move = json.loads(table.feed.latest.view)["game"], " ".join(map(str, row["values"]))
    if game["question"]:
        table.answer(game["question"]["arrival"], move)
    else:
        table.edit("correct", game["latest"]["key"], move)


def evening(rows, data, lessons_s):
    counts, kind, settled = Counter(), rows[0]["kind"], []
    with closing(Store(data)) as store:
        table = Table(store)
        table.start("free", ["Ann"], {"pieces": kind})
        teacher = Teacher(table, data, threads=1)
        reader = teacher.reader_for(kind)
        for row in rows:
            reading = reader.read(bgr := load_picture(row["path"]))
            counts["without learning", result(untaught(kind).read(bgr), row)] += 1
            counts["with learning", outcome := result(reading, row)] += 1
            if not reading.pieces:
                continue
            table.see(reading, pictures_of(bgr, reading))
            if outcome != "sure":
                settle(table, row)
                started_s = time.process_time()
                teacher.catch_up()
                lessons_s.append(time.process_time() - started_s)
                outcome = result(reader.read(bgr), row)
            settled.append((row, outcome))
        for row, then in settled:
            counts["at the end", now := result(reader.read(load_picture(row["path"])), row)] += 1
            counts["at the end", "worse than when settled"] += RANKS.index(now) < RANKS.index(then)
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    sources, total, lessons_s = defaultdict(list), Counter(), []
    for folder in options.folders:
        for row in map(json.loads, (folder / "labels.jsonl").read_text("utf-8").splitlines()):
            if row["values"]:
                sources[row["repo"], row["kind"]].append(row | {"path": folder / row["file"]})
    for (source, _), rows in sources.items():
        with tempfile.TemporaryDirectory() as data:
            counts = evening(random.Random(options.seed).sample(rows, len(rows)), Path(data), lessons_s)
        print(source, describe(counts), sep=": ", flush=True)
        total.update(counts)
    print(f"all: {describe(total)}")
    if lessons_s:
        print(f"a lesson took {sum(lessons_s) / len(lessons_s):.2f} CPU-seconds, and at most {max(lessons_s):.2f}")


def describe(counts):
    stages = defaultdict(list)
    for (stage, outcome), count in sorted(counts.items(), reverse=True):
        stages[stage].append(f"{count} {outcome}")
    return "; ".join(f"{stage} {', '.join(parts)}" for stage, parts in stages.items())


if __name__ == "__main__":
    main()
