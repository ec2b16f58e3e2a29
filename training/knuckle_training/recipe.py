"""What to train, from what, and for how long."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from knuckle_models.card import SEGMENTER
from knuckle_training.randomness import SEEDS_PER_BLOCK

CONTACT = "contact"
BLOCKS_PER_SEED, RUN = 25, 500
SCENES_PER_SEED = BLOCKS_PER_SEED * SEEDS_PER_BLOCK
MOST_SEED = 9999
HELD_OUT_SCENES = (MOST_SEED + 1) * SCENES_PER_SEED  # scene seeds from here on are never trained on


@dataclass(frozen=True)
class Recipe:
    name: str  # a kind, SEGMENTER, CONTACT, or "KIND/segmenter" for a kind's own
    out: Path
    scene_folder: Path
    seed: int = 0
    steps: int = 8000
    scenes: int = 16_000
    rate: float = 0.004
    real: Path | None = None
    hold_out: str | None = None  # a source of the real photos that only fits the confidence
    scan: Path | None = None  # of an astragalus
    start_from: Path | None = None
    threads: int = 1

    def scene_seeds(self, share: float = 1.0) -> Iterator[range]:
        """A run from each block in turn. From one block alone, a model learns its patterns and makes by heart."""
        count = max(1, round(self.scenes * share))
        for done in range(0, count, RUN):
            lap, block = divmod(done // RUN, BLOCKS_PER_SEED)
            first = self.seed * SCENES_PER_SEED + block * SEEDS_PER_BLOCK + lap * RUN
            yield range(first, first + min(RUN, count - done))

    @property
    def found_kind(self) -> str | None:
        """The kind whose own segmenter this is."""
        return self.name.removesuffix(f"/{SEGMENTER}") if self.name.endswith(f"/{SEGMENTER}") else None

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
