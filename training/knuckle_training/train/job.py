"""Trains one model from a recipe: render, learn, export, and write the card."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import torch
from rich.progress import Progress

from knuckle_models import contact
from knuckle_models.card import MODEL_FILE, SEGMENTER, Card, segmenter_folder
from knuckle_models.classifier import CROP_MARGIN, CROP_PX, WIDENING
from knuckle_models.segmenter import SIDE_MULTIPLE, Segmenter
from knuckle_training.errors import TrainingError
from knuckle_training.kinds import kinds
from knuckle_training.kinds.astragalus import scan as astragalus_scan
from knuckle_training.kinds.astragalus import shape as astragalus
from knuckle_training.photos import Photo, load_photos
from knuckle_training.randomness import Rng
from knuckle_training.recipe import CONTACT, HELD_OUT_SCENES, Recipe
from knuckle_training.render.generators.shards import PAIRS, SCENES_PER_SHARD, TABLES, read_shard, render_shards
from knuckle_training.scenes import Array, Scene
from knuckle_training.train import crops, gaps, strips, tiles
from knuckle_training.train.batches import batched
from knuckle_training.train.confidence import fit_confidence
from knuckle_training.train.loop import Trainer
from knuckle_training.train.mining import with_false_finds
from knuckle_training.train.networks import ClassifierNet, ContactNet, Net, SegmenterNet
from knuckle_training.train.onnx_files import export, restore

# Of the scenes that a recipe asks for, how many of each sort a model gets.
PAIR_SHARE, TABLE_SHARE = 1.0, 0.25
OTHER_KIND_SHARE = 1 / 32  # of a classifier's own scenes, for each kind that it learns to turn down
SEGMENTER_MOST_SHARE = 0.5  # of any one subject; given more dice than this, it outlines pigs badly
OWN_SCENES_PER_TABLE = 8  # for a kind's own segmenter
PIECES_PER_TABLE = 22  # about a third of a classifier's crops are then no piece
MINED_SCENES = 3000  # of those with pieces; every bare table and real photo is mined too
HELD_OUT_COUNT, HELD_OUT_PAIRS = 500, 2500
SCAN_CREDIT = "Astragalus scan and landmarks: Vuillien et al. 2026, manonvuillien/Astragalus-Sheep-GMM-3D (CC0)"

Samples = Callable[[Rng], Iterator[list[Array]]]


def trainable() -> list[str]:
    return [SEGMENTER, *kinds(), CONTACT, *(f"{kind}/{SEGMENTER}" for kind in kinds())]


def train(recipe: Recipe, progress: Progress) -> Card:
    torch.set_num_threads(recipe.threads)
    torch.manual_seed(recipe.seed)
    cv2.setNumThreads(0)
    os.environ.pop(astragalus.SCAN_VARIABLE, None)
    if recipe.scan is not None:
        astragalus_scan.load_scan(recipe.scan)
        os.environ[astragalus.SCAN_VARIABLE] = str(recipe.scan)  # for the rendering processes
    job = _Job(recipe, progress)
    recipe.out.mkdir(parents=True, exist_ok=True)
    card = {SEGMENTER: job.segmenter, CONTACT: job.contact}.get(Path(recipe.name).name, job.classifier)()
    card.save(recipe.out)
    recipe.checkpoint.unlink(missing_ok=True)
    return card


class _Job:
    def __init__(self, recipe: Recipe, progress: Progress) -> None:
        self._recipe, self._progress = recipe, progress
        photos = [] if recipe.real is None else list(load_photos(recipe.real))
        _check_photos(photos, recipe.hold_out)
        self._photos = [photo for photo in photos if photo.source != recipe.hold_out]
        self._held_out = [photo.scene for photo in photos if photo.source == recipe.hold_out]
        self._earlier = None if recipe.start_from is None else Card.load(recipe.start_from)

    def segmenter(self) -> Card:
        trainer, real = self._trainer(SegmenterNet()), [photo.scene for photo in self._photos]
        shares = {kind.name: kind.scene_share for kind in kinds().values()} | {PAIRS: PAIR_SHARE, TABLES: TABLE_SHARE}
        if (kind := self._recipe.found_kind) is not None:
            shares = {kind: shares[kind], TABLES: shares[kind] / OWN_SCENES_PER_TABLE}
        scenes = self._scenes({subject: min(share, SEGMENTER_MOST_SHARE) for subject, share in shares.items()})
        shape = f"uint8 BGR (batch, height, width, 3), each side a multiple of {SIDE_MULTIPLE}"
        card = Card(SEGMENTER, "segmenter", shape)
        return self._learn(
            trainer, lambda rng: tiles.tile_samples(rng, scenes, real), tiles.BATCH, tiles.tile_loss, card
        )

    def classifier(self) -> Card:
        recipe, kind = self._recipe, kinds()[self._recipe.name]
        trainer = self._trainer(ClassifierNet(len(kind.values), kind.fine_print))
        own = self._scenes({kind.name: kind.scene_share} | ({PAIRS: PAIR_SHARE} if kind.name == contact.KIND else {}))
        unlike = (one for one in kinds().values() if kind.name not in (one.name, one.twin) and one.name != kind.twin)
        others = self._scenes({other.name: OTHER_KIND_SHARE * len(own) / recipe.scenes for other in unlike})
        table_count = sum(len(scene.labels) for scene in own) / PIECES_PER_TABLE
        tables = self._scenes({TABLES: min(TABLE_SHARE, table_count / recipe.scenes)})
        scenes = self._mined(own[:MINED_SCENES] + tables) + own[MINED_SCENES:] + others
        real = self._mined([photo.scene for photo in self._photos])
        shape = f"uint8 BGR (batch, {CROP_PX}, {CROP_PX}, 3), each crop {CROP_MARGIN} times the piece's diameter"
        card = Card(kind.name, "classifier", shape, list(kind.values))
        card = replace(card, flat_topped=kind.flat_topped, turned_views=kind.turned_views)
        samples: Samples = partial(crops.crop_samples, kind=kind, rendered=scenes, real=real)
        if kind.crosses:
            card = replace(card, input=f"{shape}, cut along it and widened {WIDENING} times", lengthwise=True)
            samples = partial(strips.strip_samples, kind=kind, scenes=scenes + real)
        self._learn(trainer, samples, crops.BATCH, crops.crop_loss, card)
        held_out = {} if recipe.hold_out is None else {recipe.hold_out: self._held_out}
        return fit_confidence(recipe.out, self._unseen(kind.name, HELD_OUT_COUNT), held_out)

    def contact(self) -> Card:
        trainer, pairs = self._trainer(ContactNet()), self._scenes({PAIRS: PAIR_SHARE})
        shape = f"uint8 BGR (batch, {contact.VIEW_HEIGHT_PX}, {contact.VIEW_WIDTH_PX}, 3), two pigs, the gap enlarged"
        card = Card(CONTACT, "contact", shape, list(contact.GAPS))
        self._learn(trainer, lambda rng: gaps.gap_samples(rng, pairs), gaps.BATCH, gaps.gap_loss, card)
        return gaps.fit_contact(self._recipe.out, self._unseen(PAIRS, HELD_OUT_PAIRS))

    def _trainer(self, network: Net) -> Trainer:
        if self._recipe.start_from is not None:
            restore(network, self._recipe.start_from / MODEL_FILE)
        return Trainer(network, self._recipe.steps, self._recipe.rate, self._recipe.checkpoint)

    def _scenes(self, shares: dict[str, float]) -> list[Scene]:
        seeds = {subject: [*self._recipe.scene_seeds(share)] for subject, share in shares.items()}
        return [scene for subject in seeds for scene in self._render(subject, seeds[subject])]

    def _unseen(self, subject: str, count: int) -> list[Scene]:
        return self._render(subject, [range(HELD_OUT_SCENES, HELD_OUT_SCENES + min(count, self._recipe.scenes))])

    def _render(self, subject: str, seeds: list[range]) -> list[Scene]:
        scanned = subject == astragalus.KIND.name and self._recipe.scan is not None
        shards = render_shards(
            self._recipe.scene_folder / ("scanned" if scanned else ""), subject, seeds, self._recipe.threads
        )
        shown = self._progress.track(
            shards, sum(map(len, seeds)) / SCENES_PER_SHARD, description=f"Rendering {subject}"
        )
        return [scene for shard in shown for scene in read_shard(shard)]

    def _mined(self, scenes: list[Scene]) -> list[Scene]:
        segmenter = Segmenter(segmenter_folder(self._recipe.name), self._recipe.threads)
        return [with_false_finds(segmenter, scene) for scene in self._progress.track(scenes, description="Mining")]

    def _learn(
        self, trainer: Trainer, samples: Samples, size: int, loss_of: Callable[..., torch.Tensor], card: Card
    ) -> Card:
        recipe, earlier, mean_loss = self._recipe, self._earlier or card, 0.0
        # A stream of its own for each run and each resumption, so that neither repeats the batches before.
        rng = Rng(recipe.seed, f"batches/{len(earlier.runs)}/{trainer.step}")
        task = self._progress.add_task("Training", total=recipe.steps, completed=trainer.step)
        for count, loss in enumerate(trainer.run(batched(rng, samples(rng), size), loss_of), 1):
            mean_loss += (loss - mean_loss) / min(count, 200)
            self._progress.update(task, completed=trainer.step, description=f"Training, loss {mean_loss:.3f}")
        export(trainer.network, recipe.out / MODEL_FILE)
        data = ["knuckle's own renders", *earlier.data, *sorted(photo.credit for photo in self._photos)]
        data += [] if recipe.scan is None else [SCAN_CREDIT]
        run = {"command": recipe.command, "cpu_minutes": round(trainer.cpu_s / 60, 1), "loss": round(mean_loss, 4)}
        card = replace(card, data=list(dict.fromkeys(data)), runs=[*earlier.runs, run])
        card.save(recipe.out)
        return card


def _check_photos(photos: list[Photo], hold_out: str | None) -> None:
    sources = sorted({photo.source for photo in photos})
    if hold_out is not None and hold_out not in sources:
        raise TrainingError(f"no real photo comes from {hold_out}; the sources are: {', '.join(sources) or 'none'}")
    for label in (label for photo in photos for label in photo.scene.labels):
        if label.kind not in kinds() or label.value not in kinds()[label.kind].values:
            raise TrainingError(f"a real photo is labelled {label.kind} {label.value!r}, which knuckle does not know")
