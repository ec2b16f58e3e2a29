"""Gives a pack its own networks: shipped ones tuned to these pieces, or new ones for a new kind."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from knuckle_models.card import MODEL_FILE, SEGMENTER, Card, model_folders, segmenter_folder
from knuckle_models.classifier import Classifier
from knuckle_models.learning.learner import MOST_FOR_TILT, find_tilt
from knuckle_models.learning.new_kind import NewKind
from knuckle_models.packs.pack import CLASSIFIER
from knuckle_models.packs.samples import Sample
from knuckle_models.segmenter import Segmenter
from knuckle_training.datasets import Picture
from knuckle_training.errors import TrainingError
from knuckle_training.evaluation.viewing import Viewer
from knuckle_training.randomness import Rng
from knuckle_training.teach.gathering import check_some, cut_samples, near_misses
from knuckle_training.teach.networks.adapting import Adapter
from knuckle_training.teach.networks.patches import Patch, Sampler
from knuckle_training.teach.pack_writing import copy_model
from knuckle_training.teach.plan import Plan
from knuckle_training.teach.task import Task
from knuckle_training.teach.teaching import first_of_each
from knuckle_training.train.answers import Answers
from knuckle_vision.still.detector import Detector
from knuckle_vision.still.examiner import Examiner
from knuckle_vision.still.samples import example_of

LEAST_TO_FIT = 20  # kept-back pieces; fewer say nothing about confidence
LEAST_TEMPERATURE, MOST_TEMPERATURE = 0.7, 4.0  # without a floor, a few pieces all read right would mean certainty


class NetworkJob:
    def __init__(self, viewer: Viewer, plan: Plan, task: Task, draft: Path, notes: list[str]) -> None:
        self._viewer, self._plan, self._task, self._draft, self._notes = viewer, plan, task, draft, notes
        self._tilt = 0.0
        self._lengthwise = task.adapts is not None and Card.load(task.adapts).lengthwise

    def run(self, pictures: Sequence[Picture], handed_down: list[Sample]) -> list[Sample]:
        """Writes the networks and their cards into the draft, and gives the samples that they were trained on."""
        if network := self._task.network:
            samples = self._adapt(network, pictures, handed_down)
        else:
            samples = self._learn(pictures, handed_down)
        self._write_card(pictures)
        return [sample for sample in samples if sample.listed.value is not None]

    def _adapt(self, start: Path, pictures: Sequence[Picture], handed_down: list[Sample]) -> list[Sample]:
        own_segmenter = segmenter_folder(self._task.kind) if self._task.adapts_shipped else start.parent / SEGMENTER
        copy_model(own_segmenter, self._draft / SEGMENTER)
        copy_model(start, self._draft / CLASSIFIER)
        samples, path = self._samples(pictures, "Cutting examples") + handed_down, self._draft / CLASSIFIER / MODEL_FILE
        adapter, steps = Adapter(path.read_bytes(), self._sampler(samples)), self._plan.steps or 0
        for _ in self._viewer.progress.track(adapter.run(steps), steps, description="Adapting"):
            pass
        path.write_bytes(adapter.graph.onnx_file())
        return samples

    def _learn(self, pictures: Sequence[Picture], handed_down: list[Sample]) -> list[Sample]:
        try:
            from knuckle_training.teach.networks.new_kind import NewNetworks
        except ModuleNotFoundError as error:
            raise TrainingError(
                f"training networks for the new kind {self._task.kind} needs the train extra ({error.name} is "
                "missing). Give --steps 0 to go by the examples alone, or in knuckle's folder: pip install '.[train]'"
            ) from error
        networks = NewNetworks(self._plan, self._viewer.progress)
        scenes = [picture for picture in pictures if not picture.crop and not picture.unboxed]
        copy_model(model_folders()[SEGMENTER], self._draft / SEGMENTER)
        if not networks.learn_to_find(self._viewer.views(scenes, "Cutting scenes"), self._draft / SEGMENTER):
            self._notes.append("With only close crops, finding the pieces was not taught. Add some whole pictures.")
        samples = self._samples(pictures, "Cutting examples", as_drawn=True) + handed_down  # as the segmenter learnt
        (self._draft / CLASSIFIER).mkdir()
        networks.learn_to_read(self._task.kind, self._task.values, self._sampler(samples), self._draft / CLASSIFIER)
        return samples

    def _sampler(self, samples: Sequence[Sample]) -> Sampler:
        task = self._task
        check_some(samples, task.names, self._viewer)
        if not task.adapts_shipped:  # a shipped model has seen its kind from every side already
            examiner = Examiner([NewKind(task.kind, task.names, self._plan.threads)])
            some, classes = first_of_each(samples, MOST_FOR_TILT // 6), {name: name for name in task.names}
            self._tilt = find_tilt([example_of(sample, examiner, classes) for sample in some])
        patches = [Patch.of(sample, self._lengthwise) for sample in samples]
        return Sampler(Rng(self._plan.seed, "drill"), patches, task.names, self._tilt, self._lengthwise)

    def _samples(self, pictures: Sequence[Picture], doing: str, as_drawn: bool = False) -> list[Sample]:
        detector, samples = Detector(Segmenter(self._draft / SEGMENTER, self._plan.threads)), []
        for view in self._viewer.views(pictures, doing):
            found = [] if view.picture.crop else [*filter(view.covers, detector.find(view.bgr, thorough=True)[0])]
            samples += cut_samples(view, self._task.kind, found, found, as_drawn) + near_misses(view)
        return samples

    def _write_card(self, pictures: Sequence[Picture]) -> None:
        card = Card.load(self._draft / CLASSIFIER)
        data = [*card.data, f"the data set {self._viewer.dataset.folder.resolve().name}"]
        data += sorted({picture.credit for picture in pictures if picture.credit})
        run = {"command": f"knuckle teach --pieces {card.name} --seed {self._plan.seed}", "pictures": len(pictures)}
        run["tilt_deg"] = round(np.degrees(self._tilt))
        card = replace(card, data=list(dict.fromkeys(data)), runs=[*card.runs, run], temperature=self._temperature())
        replace(card, rendered_figures={}, real_figures={}).save(self._draft / CLASSIFIER)

    def _temperature(self) -> float:
        """Fitted on the pieces kept back. An adapted model's only rises, since far more pieces set it before."""
        classifier, names = Classifier(self._draft / CLASSIFIER, self._plan.threads), self._task.names
        own = classifier.card.temperature
        least = own if self._task.adapts else LEAST_TEMPERATURE
        samples = self._samples(self._task.kept_back, "Fitting confidence")
        pieces = [Patch.of(sample, self._lengthwise) for sample in samples if sample.listed.value]
        if len(pieces) < LEAST_TO_FIT or least >= MOST_TEMPERATURE:
            return own
        crops = np.array([piece.crop() for piece in pieces])
        truth = np.array([names.index(str(piece.value)) for piece in pieces])
        answers = Answers.of(classifier, crops, truth)
        return round(float(min(np.arange(least, MOST_TEMPERATURE, 0.05), key=answers.surprise)), 2)
