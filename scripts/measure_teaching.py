#!/usr/bin/env python3
"""Measures `knuckle teach` on real photos, through the command. Each folder needs a labels.jsonl.

new-kind TEACH CHECK    teaches from one folder, and reads the other
adapt FOLDER SOURCE     adapts from ten pieces a class of one source, and reads its other pictures
few FOLDER SOURCE       teaches from six of one source's pictures that have boxes, and reads the rest of those
sources FOLDER          reads every source with the shipped models, to show which is the hardest

Flags after `--` go to `knuckle teach`.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import mean

from knuckle_training.datasets import DataSet
from knuckle_training.evaluation.figures import HEADINGS, Totals

EXAMPLES_A_CLASS, FEW_PICTURES = 10, 6
KNUCKLE = [sys.executable, "-c", "from knuckle.cli import main; main()"]


def knuckle(*arguments):
    done = subprocess.run([*KNUCKLE, *map(str, arguments), "--json"], stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout)


def imported(folder, work):
    knuckle("dataset", "import", folder, work / folder.name)
    return work / folder.name


def show(title, row):
    totals = Totals(**{name: row[name] for name in Totals.__annotations__})
    print(
        f"{title}: {', '.join(f'{name.lower()} {cell}' for name, cell in zip(HEADINGS, totals.cells(), strict=True))}"
    )
    return totals


def teach(dataset, pack, options):
    started_s, before = time.monotonic(), os.times()
    result = knuckle("teach", dataset, "--out", pack, "--threads", options.threads, *options.flags)
    after = os.times()
    cpu_s = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"taught from {result['examples']} examples in {time.monotonic() - started_s:.0f} s, {cpu_s:.1f} CPU-seconds")
    if result["after"]:
        show("kept back", result["after"])


def evaluate(title, dataset, options, *flags):
    report = dataset.parent / f"{title.replace(' ', '-')}.html"
    return show(title, knuckle("eval", dataset, "--threads", options.threads, "--html", report, *flags))


def part_of(dataset, pictures, folder):
    part = DataSet.open(folder, create=True)
    for picture in pictures:
        part.add(dataset.path(picture), picture)
    return folder


def draw(pictures, seed):
    """Whole pictures in a random order, each taken if it brings no class above ten."""
    counts, drawn = Counter(), []
    for picture in random.Random(seed).sample(pictures, len(pictures)):
        if max((counts + Counter(picture.faces)).values(), default=0) <= EXAMPLES_A_CLASS:
            counts.update(picture.faces)
            drawn.append(picture)
    print(f"seed {seed}: {len(drawn)} pictures, with {sorted(counts.values())} pieces a class")
    return drawn


def pictures_from(dataset, source):
    pictures = [picture for picture in dataset if picture.source == source]
    return pictures or sys.exit(f"the sources are: {', '.join(sorted({picture.source for picture in dataset}))}")


def new_kind(options, work):
    teach(imported(options.teach, work), work / "pack", options)
    evaluate("check", imported(options.check, work), options, "--pack", work / "pack")


def adapt(options, work):
    dataset = DataSet.open(imported(options.folder, work))
    pictures = pictures_from(dataset, options.source)
    for seed in options.seeds:
        drawn, pack = draw(pictures, seed), work / f"pack-{seed}"
        others = part_of(dataset, [picture for picture in pictures if picture not in drawn], work / f"others-{seed}")
        teach(part_of(dataset, drawn, work / f"drawn-{seed}"), pack, options)
        before = evaluate(f"before {seed}", others, options)
        after = evaluate(f"after {seed}", others, options, "--pack", pack)
        print(f"piece errors: {before.piece_errors} before, {after.piece_errors} after")


def few(options, work):
    dataset = DataSet.open(imported(options.folder, work))
    pictures = [picture for picture in pictures_from(dataset, options.source) if picture.labels]
    pictures.sort(key=lambda picture: picture.name)
    results = {"before": [], "after": []}
    for seed in options.seeds:
        drawn, pack = random.Random(seed).sample(pictures, FEW_PICTURES), work / f"pack-{seed}"
        others = part_of(dataset, [picture for picture in pictures if picture not in drawn], work / f"others-{seed}")
        teach(part_of(dataset, drawn, work / f"drawn-{seed}"), pack, options)
        results["before"].append(evaluate(f"before {seed}", others, options))
        results["after"].append(evaluate(f"after {seed}", others, options, "--pack", pack))
    for title, totals in results.items():
        means = (f"{name} {mean(getattr(one, name) for one in totals):.1f}" for name in ("right", "silent", "asked"))
        print(f"mean {title}, of {totals[0].pictures}: {', '.join(means)}")


def sources(options, work):
    for source, row in knuckle("eval", imported(options.folder, work), "--threads", options.threads)["sources"].items():
        show(source, row)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the sets, packs and reports here")
    measures = parser.add_subparsers(required=True)
    folders = {new_kind: ["teach", "check"], sources: ["folder"], adapt: ["folder"], few: ["folder"]}
    for measure, names in folders.items():
        command = measures.add_parser(measure.__name__.replace("_", "-"))
        command.set_defaults(measure=measure)
        for name in names:
            command.add_argument(name, type=Path)
        if measure in (adapt, few):
            command.add_argument("source")
            command.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    cut = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:cut], argparse.Namespace(flags=sys.argv[cut + 1 :]))
    with tempfile.TemporaryDirectory() as scratch:
        options.measure(options, options.keep or Path(scratch))


if __name__ == "__main__":
    main()
