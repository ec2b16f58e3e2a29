"""Teaches one pack: measure, gather examples, learn, fit the confidence, measure again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from knuckle_models.card import MODEL_FILE, SEGMENTER, Card, model_folders, segmenter_folder
from knuckle_models.classifier import Classifier
from knuckle_models.packs.manifest import Manifest
from knuckle_models.packs.pack import CLASSIFIER
from knuckle_models.segmenter import Segmenter
from knuckle_training.datasets import Picture
from knuckle_training.errors import TrainingError
from knuckle_training.evaluation.figures import Totals
from knuckle_training.evaluation.viewing import Viewer
from knuckle_training.randomness import Rng
from knuckle_training.teach import adapting
from knuckle_training.teach.examples import Example, Sampler
from knuckle_training.teach.gathering import cut_examples, fewest, with_boxes
from knuckle_training.teach.pack_writing import copy_model, drafting, finish, read_examples
from knuckle_training.teach.patterns import find_tilt
from knuckle_training.teach.plan import Plan
from knuckle_training.teach.task import Task
from knuckle_training.train.answers import Answers
from knuckle_vision.still.detector import Detector
from knuckle_vision.still.reader import Reader

ENOUGH_A_VALUE = 5  # examples, below which a value is named as thin
LEAST_TO_FIT = 20  # kept-back pieces; fewer say nothing about confidence
LEAST_TEMPERATURE, MOST_TEMPERATURE = 0.7, 4.0  # without a floor, a few pieces all read right would mean certainty
MOST_FOR_TILT = 400  # examples


@dataclass(frozen=True)
class Result:
    kind: str
    adapted: bool  # as against learnt anew
    pictures: int  # taught from
    examples: int
    before: Totals | None  # on the pictures kept back; None if there are none, or nothing could read this kind
    after: Totals | None
    notes: list[str]

    @property
    def worse(self) -> bool:
        return bool(self.before and self.after and self.after.worse_than(self.before))


def teach(viewer: Viewer, plan: Plan) -> Result:
    """Writes `plan.out`. Raises TrainingError, ModelError or InputError, and then leaves it as it was."""
    task = Task.of(viewer.dataset, plan)
    with drafting(plan.out) as draft:
        return _Job(viewer, plan, task, draft).run()


class _Job:
    def __init__(self, viewer: Viewer, plan: Plan, task: Task, draft: Path) -> None:
        self._viewer, self._plan, self._task, self._draft = viewer, plan, task, draft
        self._notes: list[str] = []
        self._tilt = 0.0
        self._lengthwise = task.adapts is not None and Card.load(task.adapts).lengthwise

    def run(self) -> Result:
        plan, task, earlier = self._plan, self._task, self._task.earlier
        reader = Reader(task.kind, plan.threads, packs=plan.packs) if task.adapts or earlier else None
        ours = {picture.id for picture in (*task.taught, *task.kept_back)}
        handed_down = [example for example in read_examples(earlier) if example.picture not in ours] if earlier else []
        pictures = self._boxed(task.taught, reader)
        if task.adapts:
            examples = self._adapt(task.adapts, pictures, handed_down)
        else:
            examples = self._learn(pictures, handed_down)
        self._write_card(pictures)
        seen = sorted({example.picture for example in examples}.union(earlier.manifest.pictures if earlier else ()))
        manifest = Manifest(kind=task.kind, plays_as=task.plays_as, mapping=task.mapping, pictures=seen)
        taught = Reader(task.kind, plan.threads, packs=[finish(self._draft, manifest, examples)])
        if thin := fewest(examples, task.names, ENOUGH_A_VALUE):
            self._notes.append(f"Few or no examples of: {', '.join(thin)}. Ten of each value teach better.")
        before, after = self._measure(reader, "Measuring before"), self._measure(taught, "Measuring after")
        count = sum(example.value is not None for example in examples)
        return Result(task.kind, bool(task.adapts), len(pictures), count, before, after, self._notes)

    def _boxed(self, pictures: Sequence[Picture], reader: Reader | None) -> list[Picture]:
        unboxed = [picture for picture in pictures if picture.unboxed]
        views = self._viewer.views(unboxed, "Placing values") if reader and unboxed else ()
        placed = {view.picture.id: with_boxes(view, reader) for view in views if reader}
        pictures = [placed.get(picture.id, picture) for picture in pictures]
        usable = [picture for picture in pictures if picture.labels or not picture.unboxed]
        if lost := len(pictures) - len(usable):
            self._notes.append(f"Pictures left out as their values have no boxes: {lost}. `knuckle label` draws them.")
        if not any(label.kind == self._task.kind for picture in usable for label in picture.labels):
            raise TrainingError(f"no {self._task.kind} has a box; draw some with `knuckle label`")
        return usable

    def _adapt(self, start: Path, pictures: Sequence[Picture], handed_down: list[Example]) -> list[Example]:
        own_segmenter = segmenter_folder(start.name) if self._task.adapts_shipped else start.parent / SEGMENTER
        copy_model(own_segmenter, self._draft / SEGMENTER)
        copy_model(start, self._draft / CLASSIFIER)
        examples, path = self._to_learn_from(pictures, handed_down), self._draft / CLASSIFIER / MODEL_FILE
        steps = self._plan.steps or adapting.STEPS
        adapter = adapting.Adapter(path.read_bytes(), self._sampler(examples))
        for _ in self._viewer.progress.track(adapter.run(steps), steps, description="Adapting"):
            pass
        path.write_bytes(adapter.graph.onnx_file())
        return examples

    def _learn(self, pictures: Sequence[Picture], handed_down: list[Example]) -> list[Example]:
        try:
            from knuckle_training.teach.new_kind import NewKind
        except ModuleNotFoundError as error:
            raise TrainingError(
                f"{self._task.kind} is a new kind, and learning one needs the train extra "
                f"({error.name} is missing). In knuckle's folder: pip install '.[train]'"
            ) from error
        new_kind = NewKind(self._plan, self._viewer.progress)
        scenes = [picture for picture in pictures if not picture.crop and not picture.unboxed]
        copy_model(model_folders()[SEGMENTER], self._draft / SEGMENTER)
        if not new_kind.learn_to_find(self._viewer.views(scenes, "Cutting scenes"), self._draft / SEGMENTER):
            self._notes.append("With only close crops, finding the pieces was not taught. Add some whole pictures.")
        examples = self._to_learn_from(pictures, handed_down, as_drawn=True)  # as the segmenter has just learnt them
        new_kind.learn_to_read(self._task.kind, self._task.values, self._sampler(examples), self._draft / CLASSIFIER)
        return examples

    def _sampler(self, examples: Sequence[Example]) -> Sampler:
        if not self._task.adapts_shipped:  # a shipped model has seen its kind from every side already
            pieces = [example for example in examples if example.value is not None][:MOST_FOR_TILT]
            self._tilt = find_tilt(np.array([piece.crop() for piece in pieces]), [str(one.value) for one in pieces])
        return Sampler(Rng(self._plan.seed, "drill"), examples, self._task.names, self._tilt, self._lengthwise)

    def _to_learn_from(
        self, pictures: Sequence[Picture], handed_down: list[Example], as_drawn: bool = False
    ) -> list[Example]:
        examples = self._examples(pictures, "Cutting examples", as_drawn) + handed_down
        if not any(example.value in self._task.names for example in examples):
            fault = next(iter(self._viewer.faults.values()), "every piece lies outside the tray")
            raise TrainingError(f"there is nothing to teach from: {fault}")
        return examples

    def _examples(self, pictures: Sequence[Picture], doing: str, as_drawn: bool = False) -> list[Example]:
        detector = Detector(Segmenter(self._draft / SEGMENTER, self._plan.threads))
        views = self._viewer.views(pictures, doing)
        kind, lengthwise = self._task.kind, self._lengthwise
        return [example for view in views for example in cut_examples(view, kind, detector, as_drawn, lengthwise)]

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
        pieces = [one for one in self._examples(self._task.kept_back, "Fitting confidence") if one.value]
        if len(pieces) < LEAST_TO_FIT or least >= MOST_TEMPERATURE:
            return own
        crops = np.array([piece.crop() for piece in pieces])
        truth = np.array([names.index(str(piece.value)) for piece in pieces])
        answers = Answers.of(classifier, crops, truth)
        return round(float(min(np.arange(least, MOST_TEMPERATURE, 0.05), key=answers.surprise)), 2)

    def _measure(self, reader: Reader | None, doing: str) -> Totals | None:
        outcomes = self._viewer.outcomes(reader, self._task.kept_back, doing) if reader else []
        return Totals.of(outcomes) if outcomes else None
