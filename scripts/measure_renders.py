"""Measure the whole reader on rendered pieces that training never saw. Needs the train extra.

Usage: measure_renders.py [KIND]... [contact] [--share 0.1] [--plot FILE.png] [--keep FOLDER]
"""

import argparse
import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from knuckle_models.card import known_kinds
from knuckle_training.kinds import kinds
from knuckle_training.randomness import SEEDS_PER_BLOCK, Rng
from knuckle_training.recipe import HELD_OUT_SCENES
from knuckle_training.render.generators.pairs import pair_layout
from knuckle_training.render.generators.shards import read_shard, write_shard
from knuckle_training.render.generators.stills import aim, photograph
from knuckle_training.render.layouts import Layout, lay_out
from knuckle_training.scenes import Label, Scene
from knuckle_training.sensor import develop
from knuckle_vision.reading import Contact, Piece, Reading, Reason, Status
from knuckle_vision.still.reader import Reader

# The first block of held-out seeds fits the models' confidence; later blocks share no shape or surface with it.
FIRST_SEED = HELD_OUT_SCENES + 10 * SEEDS_PER_BLOCK
STEEPEST_DEG, LENGTHS_PX = 30, (40, 120)
STICK_LENGTHS_PX = 100, 300  # a stick is then 10 to 40 px wide
SCENES = 400
PAIRS = {(0, 0): 1000, (1, 3): 1000, (3, 10): 2000}  # by the true gap in mm
PLOTTED_PAIRS = {(0.05, 1): 200}  # nearer than any camera can call


def _lengths_px(kind: str) -> tuple[int, int]:
    return STICK_LENGTHS_PX if kinds()[kind].crosses else LENGTHS_PX


def _photograph(rng: Rng, kind: str, layout: Layout, busy: bool) -> Scene:
    length_mm = 2 * layout.shapes[0].radius_mm
    spread_mm = float(np.ptp([pose[:2, 3] for pose in layout.poses], axis=0).max())
    span_mm = spread_mm + length_mm * 2
    side_px = round(span_mm / length_mm * rng.uniform(*_lengths_px(kind)))
    camera = aim(rng, kinds()[kind], layout, span_mm, rng.uniform(0, STEEPEST_DEG), min(side_px, 640), 0.03)
    return photograph(rng, kinds()[kind], layout, camera, busy)


def scene(kind: str, index: int) -> Scene:
    seed = FIRST_SEED + index
    return _photograph(Rng(seed, f"measure/{kind}"), kind, lay_out(kind, seed), busy=True)


def pair(gaps_mm: tuple[float, float], index: int) -> Scene:
    rng = Rng(FIRST_SEED + index, f"measure/{gaps_mm}")
    gap_mm = rng.uniform(*gaps_mm)
    layout = pair_layout(rng, gap_mm, "apart" if gap_mm else rng.weighted({"touching": 4, "leaning": 1}))
    return replace(_photograph(rng, "pig", layout, busy=False), gap_mm=gap_mm)


def readings(
    kind: str, name: str, render: Callable[[int], Scene], count: int, keep: Path | None
) -> Iterator[tuple[Scene, Reading]]:
    reader, scenes = Reader(kind, threads=1), map(render, range(count))
    if keep is not None:
        path = keep / f"{name}-{count}.zip"
        if not path.exists():
            write_shard(path, enumerate(scenes))
        scenes = read_shard(path)
    for index, one in enumerate(scenes):
        yield one, reader.read(develop(Rng(index, f"camera/{name}"), one.bgr))


def counts(label: Label) -> bool:
    """Whether a piece lies flat and in view, at a size and angle that the measure covers. Sticks may cross."""
    shortest_px, longest_px = _lengths_px(label.kind)
    in_view = label.state == "ok" and label.visible > (0.6 if kinds()[label.kind].crosses else 0.9)
    return in_view and shortest_px <= label.circle[1] <= longest_px and label.view_deg <= STEEPEST_DEG


def _is_at(piece: Piece, label: Label) -> bool:
    centre, radius = cv2.minEnclosingCircle(np.array(piece.outline, np.float32))
    return label.could_be(np.array(centre), radius * 2)


def measure_pieces(kind: str, count: int, keep: Path | None = None) -> Counter[str]:
    """A piece that is not found counts as wrong."""
    tally: Counter[str] = Counter()
    for one, reading in readings(kind, kind, lambda index: scene(kind, index), count, keep):
        tally["extra"] += sum(not any(_is_at(piece, label) for label in one.labels) for piece in reading.pieces)
        for label in filter(counts, one.labels):
            piece = next((piece for piece in reading.pieces if _is_at(piece, label)), None)
            right = piece is not None and piece.value == label.value
            silent = not right and reading.status is not Status.UNSURE
            tally.update(pieces=1, right=right, missed=piece is None, silent=silent)
            tally["doubted"] += piece is not None and piece.doubt is not None
    return tally


@dataclass(frozen=True)
class Call:
    gap_mm: float
    answer: str  # "apart" or "touching" with status ok, "asked", or "empty"
    about_contact: bool


def measure_contact(gaps_mm: tuple[float, float], count: int, keep: Path | None = None) -> list[Call]:
    def call(one: Scene, reading: Reading) -> Call:
        sure = {Status.UNSURE: "asked", Status.EMPTY: "empty"}.get(reading.status)
        answer = sure or ("apart" if reading.contact is Contact.APART else "touching")
        return Call(one.gap_mm or 0.0, answer, reading.reason is Reason.CONTACT)

    name = "pairs-{}-{}".format(*gaps_mm)
    return [call(*both) for both in readings("pig", name, lambda index: pair(gaps_mm, index), count, keep)]


def plot(calls: list[Call], path: Path) -> None:
    from matplotlib.figure import Figure

    bars = ["0", *(f"{low}-{low + 1}" for low in range(10))]
    tallies = [Counter(call.answer for call in calls if math.ceil(call.gap_mm) == bar) for bar in range(len(bars))]
    figure = Figure((7.5, 3.4), layout="constrained")
    axes, floor = figure.subplots(), np.zeros(len(bars))
    for answer, colour in {"touching": "#c2413b", "asked": "#f0c24b", "apart": "#3f8f6b", "empty": "#888"}.items():
        shares = np.array([100 * tally[answer] / max(tally.total(), 1) for tally in tallies])
        if shares.any():
            axes.bar(bars, shares, bottom=floor, color=colour, label=answer)
        floor += shares
    axes.set(xlabel="True gap, mm", ylabel="Rendered pairs, %", ylim=(0, 100))
    figure.legend(loc="outside right upper", title="Answer", frameon=False)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measures", nargs="*", default=[*known_kinds(), "contact"])
    parser.add_argument("--share", type=float, default=1.0, help="of the full number of scenes")
    parser.add_argument("--plot", type=Path, help="draw the contact answers against the true gap")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the renders for the next run")
    options = parser.parse_args()
    for kind in (name for name in options.measures if name != "contact"):
        tally = measure_pieces(kind, round(SCENES * options.share), options.keep)
        print(f"{kind}: {tally['right'] / tally['pieces']:.2%} right; {dict(tally)}")
    every: list[Call] = []
    for gaps_mm, count in (PAIRS | PLOTTED_PAIRS).items() if "contact" in options.measures else ():
        every += (calls := measure_contact(gaps_mm, round(count * options.share), options.keep))
        answers, about_contact = Counter(call.answer for call in calls), sum(call.about_contact for call in calls)
        print(f"{len(calls)} pairs {gaps_mm} mm apart: {dict(answers)}; {about_contact} asks were about contact")
    if options.plot:
        plot(every, options.plot)


if __name__ == "__main__":
    main()
