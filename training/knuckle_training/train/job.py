"""Trains one model from a recipe: render, learn, export, and write the card."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import torch
from rich.progress import Progress

from knuckle_models import backbone
from knuckle_models.card import BACKBONE, MODEL_FILE, SEGMENTER, Card, segmenter_folder
from knuckle_models.classifier import CROP_MARGIN, CROP_PX, WIDENING, Classifier
from knuckle_models.segmenter import SIDE_MULTIPLE, Segmenter
from knuckle_training.errors import TrainingError
from knuckle_training.kinds import kinds
from knuckle_training.kinds.astragalus import scan as astragalus_scan
from knuckle_training.kinds.astragalus import shape as astragalus
from knuckle_training.kinds.kind import Kind
from knuckle_training.photos import Photo, load_photos
from knuckle_training.randomness import Rng
from knuckle_training.recipe import CLOSE, HEADS, HELD_OUT_SCENES, PAIRS, TABLES, Recipe
from knuckle_training.render.generators.shards import SCENES_PER_SHARD, read_shard, render_shards
from knuckle_training.scenes import Array, Scene
from knuckle_training.train import crops, mobilenet, strips, tiles, views
from knuckle_training.train.batches import batched
from knuckle_training.train.confidence import fit_confidence, fit_contact
from knuckle_training.train.loop import Trainer
from knuckle_training.train.mining import with_false_finds
from knuckle_training.train.networks import BackboneNet, ClassifierNet, Net, SegmenterNet
from knuckle_training.train.onnx_files import export, restore

MINED_SCENES = 2500  # of each subject
HELD_OUT_COUNT, HELD_OUT_PAIRS = 400, 1000
PRETRAINED_DECAY = 0.02  # a weight decay that leaves most of what ImageNet taught
SCAN_CREDIT = "Astragalus scan and landmarks: Vuillien et al. 2026, manonvuillien/Astragalus-Sheep-GMM-3D (CC0)"

Samples = Callable[[Rng], Iterator[list[Array]]]


def trainable() -> list[str]:
    return [SEGMENTER, BACKBONE, *kinds(), "contact", *(f"{kind}/{SEGMENTER}" for kind in kinds())]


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
    card = {SEGMENTER: job.segmenter, BACKBONE: job.backbone}.get(Path(recipe.name).name, job.classifier)()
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
        trainer, real, scenes = self._trainer(SegmenterNet()), [photo.scene for photo in self._photos], self._scenes()
        shape = f"uint8 BGR (batch, height, width, 3), each side a multiple of {SIDE_MULTIPLE}"
        card = Card(SEGMENTER, "segmenter", shape)
        return self._learn(
            trainer, lambda rng: batched(rng, tiles.tile_samples(rng, scenes, real), tiles.BATCH), tiles.tile_loss, card
        )

    def backbone(self) -> Card:
        """Also writes each head's card, beside the backbone's folder."""
        recipe, network = self._recipe, BackboneNet({name: len(kind.values) for name, kind in kinds().items()})
        if recipe.start_from is None:
            network.trunk.load_pretrained()
        trainer, scenes = self._trainer(network, decay=PRETRAINED_DECAY), self._scenes(mined=(TABLES, "stick", "d6"))
        real = [photo.scene for photo in self._photos]
        shape = _crop_shape(backbone.CROP_PX, backbone.CROP_MARGIN)
        card = Card(BACKBONE, "backbone", shape, list(backbone.GAPS), data=[mobilenet.CREDIT])
        card = self._learn(
            trainer, lambda rng: views.view_batches(rng, list(kinds()), scenes, real), views.view_loss, card
        )
        shared, pairs = backbone.Backbone(recipe.out, recipe.threads), self._unseen(PAIRS, HELD_OUT_PAIRS)
        heads = {}
        for name in HEADS:
            own = replace(kind_card(kinds()[name], head=True), data=card.data, runs=card.runs)
            unseen = self._unseen(name + CLOSE * kinds()[name].posed, HELD_OUT_COUNT) + pairs * (name == "pig")
            heads[name] = backbone.Head(fit_confidence(backbone.Head(own, shared), unseen, {}), shared)
            recipe.out.with_name(name).mkdir(exist_ok=True)
            heads[name].card.save(recipe.out.with_name(name))
        return fit_contact(heads["pig"], pairs)

    def classifier(self) -> Card:
        recipe, kind = self._recipe, kinds()[self._recipe.name]
        trainer = self._trainer(ClassifierNet(len(kind.values), kind.fine_print))
        twins = [one.name for one in kinds().values() if one.twin == kind.name or one.name == kind.twin]
        scenes = self._scenes(mined=(kind.name, kind.name + CLOSE, TABLES), without=twins)
        real = self._mined([photo.scene for photo in self._photos])
        samples: Samples = partial(crops.crop_samples, kind=kind, rendered=scenes, real=real)
        if kind.crosses:
            samples = partial(strips.strip_samples, kind=kind, scenes=scenes + real)
        self._learn(
            trainer, lambda rng: batched(rng, samples(rng), crops.BATCH), crops.crop_loss, kind_card(kind, head=False)
        )
        held_out = {} if recipe.hold_out is None else {recipe.hold_out: self._held_out}
        return fit_confidence(Classifier(recipe.out, recipe.threads), self._unseen(kind.name, HELD_OUT_COUNT), held_out)

    def _trainer(self, network: Net, **options: float) -> Trainer:
        if self._recipe.start_from is not None:
            restore(network, self._recipe.start_from / MODEL_FILE)
        return Trainer(network, self._recipe.steps, self._recipe.rate, self._recipe.checkpoint, **options)

    def _scenes(self, mined: Sequence[str] = (), without: Sequence[str] = ()) -> list[Scene]:
        """Every scene of the recipe, each listed in proportion to its weight."""
        parts = {subject: part for subject, part in self._recipe.parts.items() if subject not in without}
        least, listed = min(part.weight for part in parts.values()), []
        for subject, part in parts.items():
            scenes = self._render(subject, [*self._recipe.scene_seeds(part)])
            if subject in mined:
                scenes[:MINED_SCENES] = self._mined(scenes[:MINED_SCENES])
            listed += scenes * round(part.weight / least)
        return listed

    def _unseen(self, subject: str, count: int) -> list[Scene]:
        return self._render(subject, [range(HELD_OUT_SCENES, HELD_OUT_SCENES + min(count, self._recipe.scenes))])

    def _render(self, subject: str, seeds: list[range]) -> list[Scene]:
        scanned = subject.startswith(astragalus.KIND.name) and self._recipe.scan is not None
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
        self,
        trainer: Trainer,
        batches: Samples,
        loss_of: Callable[..., torch.Tensor],
        card: Card,
    ) -> Card:
        recipe, earlier, mean_loss = self._recipe, self._earlier or card, 0.0
        # A stream of its own for each run and each resumption, so that neither repeats the batches before.
        rng = Rng(recipe.seed, f"batches/{len(earlier.runs)}/{trainer.step}")
        task = self._progress.add_task("Training", total=recipe.steps, completed=trainer.step)
        for count, loss in enumerate(trainer.run(batches(rng), loss_of), 1):
            mean_loss += (loss - mean_loss) / min(count, 200)
            self._progress.update(task, completed=trainer.step, description=f"Training, loss {mean_loss:.3f}")
        export(trainer.averaged, recipe.out / MODEL_FILE)
        data = ["knuckle's own renders", *card.data, *earlier.data, *sorted(photo.credit for photo in self._photos)]
        data += [] if recipe.scan is None else [SCAN_CREDIT]
        run = {"command": recipe.command, "cpu_minutes": round(trainer.cpu_s / 60, 1), "loss": round(mean_loss, 4)}
        card = replace(card, data=list(dict.fromkeys(data)), runs=[*earlier.runs, run])
        card.save(recipe.out)
        return card


def kind_card(kind: Kind, head: bool) -> Card:
    """Before its confidence is fitted."""
    margin = backbone.CROP_MARGIN if head and not kind.crosses else CROP_MARGIN
    shape = _crop_shape(backbone.CROP_PX if head else CROP_PX, margin)
    shape += f", cut along it and widened {WIDENING} times" * kind.crosses
    card = Card(kind.name, "classifier", shape, list(kind.values), head=head, posed=kind.posed)
    return replace(card, flat_topped=kind.flat_topped, lengthwise=kind.crosses, turned_views=kind.turned_views)


def _crop_shape(side_px: int, margin: float) -> str:
    return f"uint8 BGR (batch, {side_px}, {side_px}, 3), each crop {margin} times the piece's diameter"


def _check_photos(photos: list[Photo], hold_out: str | None) -> None:
    sources = sorted({photo.source for photo in photos})
    if hold_out is not None and hold_out not in sources:
        raise TrainingError(f"no real photo comes from {hold_out}; the sources are: {', '.join(sources) or 'none'}")
    for label in (label for photo in photos for label in photo.scene.labels):
        if label.kind not in kinds() or label.value not in kinds()[label.kind].values:
            raise TrainingError(f"a real photo is labelled {label.kind} {label.value!r}, which knuckle does not know")
