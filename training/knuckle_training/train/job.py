"""Trains one model from a recipe: render, learn, export, and write the card."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import cv2
import torch
from rich.progress import Progress

from knuckle_models.card import MODEL_FILE, Card
from knuckle_models.classifier import CROP_MARGIN, CROP_PX
from knuckle_models.segmenter import SIDE_MULTIPLE
from knuckle_training.chance import Chance
from knuckle_training.errors import TrainingError
from knuckle_training.photos import Photo, load_photos
from knuckle_training.recipe import HELD_OUT_SCENES, SEGMENTER, Recipe
from knuckle_training.render.shards import SCENES_PER_SHARD, read_shard, render_shards
from knuckle_training.scenes import Array, Scene
from knuckle_training.shapes import kinds
from knuckle_training.train.confidence import fit_confidence
from knuckle_training.train.crops import crop_batches, crop_loss
from knuckle_training.train.loop import Trainer
from knuckle_training.train.networks import ClassifierNet, Net, SegmenterNet
from knuckle_training.train.onnx_files import export, restore
from knuckle_training.train.tiles import tile_batches, tile_loss

HELD_OUT_COUNT = 500


def trainable() -> list[str]:
    return [SEGMENTER, *kinds()]


def train(recipe: Recipe, progress: Progress) -> Card:
    torch.set_num_threads(recipe.threads)
    torch.manual_seed(recipe.seed)
    cv2.setNumThreads(0)
    recipe.out.mkdir(parents=True, exist_ok=True)
    card = _Job(recipe, progress).run()
    card.save(recipe.out)
    recipe.checkpoint.unlink(missing_ok=True)
    return card


class _Job:
    def __init__(self, recipe: Recipe, progress: Progress) -> None:
        self._recipe, self._progress = recipe, progress
        photos = [] if recipe.real is None else list(load_photos(recipe.real))
        self._photos = [photo for photo in photos if photo.source != recipe.hold_out]
        self._held_out = [photo.scene for photo in photos if photo.source == recipe.hold_out]
        self._earlier = None if recipe.start_from is None else Card.load(recipe.start_from)
        _check_photos(photos, recipe.hold_out)

    def run(self) -> Card:
        return self._segmenter() if self._recipe.name == SEGMENTER else self._classifier()

    def _segmenter(self) -> Card:
        trainer = self._trainer(SegmenterNet())
        scenes = [
            scene
            for kind in kinds().values()
            for scene in self._scenes(kind.name, self._recipe.scene_seeds(kind.scene_share))
        ]
        batches = tile_batches(self._chance(trainer), scenes, [photo.scene for photo in self._photos])
        shape = f"uint8 BGR (batch, height, width, 3), each side a multiple of {SIDE_MULTIPLE}"
        return self._learn(trainer, batches, tile_loss, Card(SEGMENTER, "segmenter", shape))

    def _classifier(self) -> Card:
        recipe, kind = self._recipe, kinds()[self._recipe.name]
        trainer = self._trainer(ClassifierNet(len(kind.values)))
        scenes = self._scenes(kind.name, recipe.scene_seeds(kind.scene_share))
        for other in sorted(kinds().keys() - {kind.name}):  # other kinds of piece are what it must not read
            scenes += self._scenes(other, recipe.scene_seeds(kind.scene_share / 16))
        batches = crop_batches(self._chance(trainer), kind, scenes, [photo.scene for photo in self._photos])
        shape = f"uint8 BGR (batch, {CROP_PX}, {CROP_PX}, 3), each crop {CROP_MARGIN} times the piece's diameter"
        self._learn(trainer, batches, crop_loss, Card(kind.name, "classifier", shape, list(kind.values))).save(
            recipe.out
        )
        unseen = self._scenes(kind.name, range(HELD_OUT_SCENES, HELD_OUT_SCENES + min(HELD_OUT_COUNT, recipe.scenes)))
        return fit_confidence(recipe.out, unseen, {} if recipe.hold_out is None else {recipe.hold_out: self._held_out})

    def _trainer(self, network: Net) -> Trainer:
        if self._recipe.start_from is not None:
            restore(network, self._recipe.start_from / MODEL_FILE)
        return Trainer(network, self._recipe.steps, self._recipe.rate, self._recipe.checkpoint)

    def _chance(self, trainer: Trainer) -> Chance:
        """A stream of its own for each run and each resumption, so that neither repeats the batches before."""
        return Chance(self._recipe.seed, f"batches/{len(self._earlier.runs) if self._earlier else 0}/{trainer.step}")

    def _scenes(self, kind: str, seeds: range) -> list[Scene]:
        shards = render_shards(self._recipe.scene_folder, kind, seeds, self._recipe.threads)
        shown = self._progress.track(shards, -(-len(seeds) // SCENES_PER_SHARD), description=f"Rendering {kind}")
        return [scene for shard in shown for scene in read_shard(shard)]

    def _learn(self, trainer: Trainer, batches: Iterator[list[Array]], loss_of: Any, card: Card) -> Card:
        recipe, mean_loss = self._recipe, 0.0
        task = self._progress.add_task("Training", total=recipe.steps, completed=trainer.step)
        for count, loss in enumerate(trainer.run(batches, loss_of), 1):
            mean_loss += (loss - mean_loss) / min(count, 200)
            self._progress.update(task, completed=trainer.step, description=f"Training, loss {mean_loss:.3f}")
        export(trainer.network, recipe.out / MODEL_FILE)
        earlier = self._earlier or card
        data = ["knuckle's own renders", *earlier.data, *sorted(photo.credit for photo in self._photos)]
        run = {"command": recipe.command, "cpu_minutes": round(trainer.cpu_s / 60, 1), "loss": round(mean_loss, 4)}
        return replace(card, data=list(dict.fromkeys(data)), runs=[*earlier.runs, run])


def _check_photos(photos: list[Photo], hold_out: str | None) -> None:
    sources = sorted({photo.source for photo in photos})
    if hold_out is not None and hold_out not in sources:
        raise TrainingError(f"no real photo comes from {hold_out}; the sources are: {', '.join(sources) or 'none'}")
    for label in (label for photo in photos for label in photo.scene.labels):
        if label.kind not in kinds() or label.value not in kinds()[label.kind].values:
            raise TrainingError(f"a real photo is labelled {label.kind} {label.value!r}, which knuckle does not know")
