"""Trains a segmenter and a classifier for a new kind, each from the shipped weights."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from rich.progress import Progress

from knuckle_models.card import MODEL_FILE, STARTER, Card
from knuckle_models.classifier import STATES
from knuckle_models.segmenter import Segmenter
from knuckle_training.evaluation.viewing import View
from knuckle_training.randomness import Rng
from knuckle_training.scenes import Array
from knuckle_training.teach.networks.detecting import Forked, cut_scenes
from knuckle_training.teach.networks.patches import NOT_A_PIECE, Sampler
from knuckle_training.teach.plan import Plan
from knuckle_training.train.loop import Trainer
from knuckle_training.train.networks import ClassifierNet, SegmenterNet
from knuckle_training.train.onnx_files import export, restore
from knuckle_training.train.samples import crops, tiles
from knuckle_vision.reading import Value
from knuckle_vision.still.detector import Detector

STEPS, BATCH, RATE = 600, 48, 0.008
FINDING_SHARE, FINDING_BATCH, FINDING_RATE = 0.25, 8, 0.001  # the share is of STEPS
SURE_FROM = 0.75  # after a few hundred examples, a shipped model's 0.9 would ask about every third throw


class NewNetworks:
    def __init__(self, plan: Plan, progress: Progress) -> None:
        self._steps, self._rng, self._progress = plan.steps or STEPS, Rng(plan.seed, "new kind"), progress
        self._threads = plan.threads or os.cpu_count() or 1
        torch.set_num_threads(self._threads)
        torch.manual_seed(plan.seed)

    def learn_to_find(self, views: Iterable[View], folder: Path) -> bool:
        """Changes the segmenter in `folder`, unless no picture shows a piece in its surroundings."""
        detector = Detector(Segmenter(folder, self._threads))
        scenes = [scene for view in views for scene in cut_scenes(view, detector)]
        if not any(label.visible for scene in scenes for label in scene.labels):
            return False
        restore(shipped := SegmenterNet(), folder / MODEL_FILE)
        network, steps = Forked(shipped), max(1, round(self._steps * FINDING_SHARE))
        optimiser = torch.optim.Adam([weight for weight in network.parameters() if weight.requires_grad], FINDING_RATE)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
        samples = tiles.tile_samples(self._rng, scenes, [], troubles=False)
        for _ in self._progress.track(range(steps), description="Learning to find"):
            pictures, *targets = (
                torch.tensor(np.array(part)) for part in zip(*islice(samples, FINDING_BATCH), strict=True)
            )
            optimiser.zero_grad()
            tiles.tile_loss(network.pieces(pictures), *targets).backward()
            optimiser.step()
            schedule.step()
        export(network, folder / MODEL_FILE)
        return True

    def learn_to_read(self, kind: str, values: Sequence[Value], sampler: Sampler, folder: Path) -> None:
        restore(network := ClassifierNet(len(values)), STARTER / MODEL_FILE)
        network.value_head.reset_parameters()  # with six values it would fit, and mean something else
        with tempfile.TemporaryDirectory() as scratch:
            trainer = Trainer(network, self._steps, RATE, Path(scratch) / "checkpoint")
            losses = trainer.run(_batches(sampler), crops.crop_loss)
            for _ in self._progress.track(losses, self._steps, description="Learning to read"):
                pass
        export(network, folder / MODEL_FILE)
        lent = Card.load(STARTER)
        Card(kind, lent.role, lent.input, list(values), sure_from=SURE_FROM, data=lent.data).save(folder)


def _batches(sampler: Sampler) -> Iterator[list[Array]]:
    while True:
        pictures, truth = sampler.batch(BATCH)
        decoy = truth == NOT_A_PIECE
        yield [pictures, np.where(decoy, crops.UNKNOWN, truth), np.where(decoy, crops.NONE, STATES.index("ok"))]
