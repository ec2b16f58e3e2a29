"""What to train, from what, and for how long."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from knuckle_models.card import BACKBONE, SEGMENTER
from knuckle_training.randomness import SEEDS_PER_BLOCK

PAIRS, TABLES, CLOSE = "pairs", "tables", "-close"  # subjects, besides the kinds; the last follows a kind's name
POSED = "pig", "astragalus"
HEADS = POSED  # the kinds that the backbone reads; each of the others is still read better by a network of its own
BLOCKS_PER_SEED = 25
SCENES_PER_SEED = BLOCKS_PER_SEED * SEEDS_PER_BLOCK
MOST_SEED = 9999
HELD_OUT_SCENES = (MOST_SEED + 1) * SCENES_PER_SEED  # scene seeds from here on are never trained on


@dataclass(frozen=True)
class Part:
    """One subject's part in a model's training."""

    scenes: int
    run: int = 500  # how many come from one block of seeds; a block's moulds and patterns take up to a minute to make
    weight: float = 1.0  # how often each of its scenes is drawn


@dataclass(frozen=True)
class Plan:
    steps: int
    rate: float
    parts: Mapping[str, Part]  # by subject; `Recipe.scenes` counts the first


_PIGS = {PAIRS: Part(12_250, 1750), f"pig{CLOSE}": Part(2000, 250), "pig": Part(750, 250)}
_BONES = {f"astragalus{CLOSE}": Part(6250, 1250), "astragalus": Part(750, 250)}
_DICE = {"d6": Part(5000), f"d6{CLOSE}": Part(2000), TABLES: Part(4000, 1000)}
_RARE = {
    "d4": Part(3750, 750),
    "stick": Part(2250, 750),
    "poker": Part(2500),
    "tessera": Part(1500),
    "ur": Part(2250, 750),
}


def _weighted(parts: Mapping[str, Part], weight: float, own: Mapping[str, float] | None = None) -> dict[str, Part]:
    return {subject: replace(part, weight=(own or {}).get(subject, weight)) for subject, part in parts.items()}


PLANS = {
    BACKBONE: Plan(
        18_000, 0.0015, _PIGS | _BONES | _weighted(_DICE, 1, {TABLES: 0.5}) | _weighted(_RARE, 0.5, {"d4": 1})
    ),
    SEGMENTER: Plan(
        12_000,
        0.003,
        _DICE | _weighted(_PIGS | _BONES, 0.25, dict.fromkeys(POSED, 3)) | _weighted(_RARE, 0.75, {"stick": 2}),
    ),
    "d6": Plan(7000, 0.001, _DICE | {kind: Part(250, 250) for kind in (*POSED, *_RARE)}),
}


def plan_for(name: str) -> Plan:
    """A kind with no plan of its own learns from its own scenes, bare tables, and a few of each other kind."""
    kind, _, segmenter = name.partition("/")
    others = {} if segmenter else {other: Part(125) for other in ("d6", *POSED, *_RARE) if other != kind}
    return PLANS.get(name) or Plan(8000, 0.004, {kind: Part(4000), TABLES: Part(750)} | others)


@dataclass(frozen=True)
class Recipe:
    name: str  # BACKBONE, SEGMENTER, a kind with a network of its own, or "KIND/segmenter"
    out: Path
    scene_folder: Path
    seed: int = 0
    steps: int = 8000
    scenes: int = 4000
    rate: float = 0.004
    real: Path | None = None
    hold_out: str | None = None  # a source of the real photos that only fits the confidence
    scan: Path | None = None  # of an astragalus
    start_from: Path | None = None
    threads: int = 1

    @classmethod
    def usual(cls, name: str, folder: Path) -> "Recipe":
        """With its plan's figures. The name of a head, or "contact", stands for the backbone."""
        name = BACKBONE if name in (*HEADS, "contact") else name
        plan = plan_for(name)
        return cls(
            name, folder / name, folder / "scenes", 0, plan.steps, next(iter(plan.parts.values())).scenes, plan.rate
        )

    @property
    def parts(self) -> dict[str, Part]:
        """The plan's, in proportion to `scenes`."""
        parts = plan_for(self.name).parts
        scale = self.scenes / next(iter(parts.values())).scenes
        scaled = {subject: replace(part, scenes=round(part.scenes * scale)) for subject, part in parts.items()}
        return {subject: part for subject, part in scaled.items() if part.scenes}

    def scene_seeds(self, part: Part) -> Iterator[range]:
        """A run from each block in turn. From one block alone, a model learns its patterns and makes by heart."""
        run = max(part.run, -(-part.scenes // BLOCKS_PER_SEED))
        for block, done in enumerate(range(0, part.scenes, run)):
            first = self.seed * SCENES_PER_SEED + block * SEEDS_PER_BLOCK
            yield range(first, first + min(run, part.scenes - done, SEEDS_PER_BLOCK))

    @property
    def checkpoint(self) -> Path:
        """Named after the recipe, so that only the same command resumes from it."""
        digest = hashlib.sha256(repr(replace(self, threads=0)).encode()).hexdigest()[:10]
        return self.out / f"checkpoint-{digest}.pt"

    @property
    def command(self) -> str:
        """The command that does the same, with folders cut down to their names."""
        words = f"knuckle train {self.name} --seed {self.seed} --steps {self.steps} --scenes {self.scenes}"
        extras = {
            "--rate": self.rate,
            "--real": self.real and self.real.name,
            "--hold-out": self.hold_out,
            "--scan": self.scan and self.scan.name,
            "--start-from": self.start_from and f"PREVIOUS/{self.start_from.name}",
        }
        return " ".join([words, *(f"{flag} {value}" for flag, value in extras.items() if value)])
