"""What a data set knows about one picture."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from knuckle_vision.reading import Contact, Piece

UNNAMED_KIND = "piece"  # for imported classes, when nothing says what kind of piece they are

Box = tuple[float, float, float, float]  # left, top, right, bottom, in pixels of the upright picture
Outline = tuple[tuple[float, float], ...]


class By(StrEnum):
    """Who stands behind a label."""

    MODEL = "model"
    PERSON = "person"
    IMPORT = "import"


class Face(NamedTuple):
    """A class: one value of one kind."""

    kind: str
    value: str


@dataclass(frozen=True)
class Label:
    kind: str
    value: str | None  # None while a proposed box has no value yet
    box: Box
    by: By = By.MODEL
    confidence: float | None = None  # the model's, when it proposed the label
    outline: Outline = ()
    checked: bool = False  # a person has kept its value against a model's

    @classmethod
    def proposing(cls, piece: Piece) -> "Label":
        return cls(piece.kind, str(piece.value), piece.box, By.MODEL, round(piece.confidence, 4), piece.outline)

    @property
    def confirmed(self) -> bool:
        return self.by is not By.MODEL and self.value is not None

    @property
    def face(self) -> Face | None:
        return None if self.value is None else Face(self.kind, self.value)


@dataclass(frozen=True)
class Picture:
    """`DataSet.add` fills in `file`, `width`, `height` and `fingerprint`."""

    name: str  # of the file that it came from
    labels: tuple[Label, ...] = ()
    unboxed: tuple[Face, ...] = ()  # confirmed faces whose place in the picture nobody has marked
    contact: Contact | None = None  # of pigs; a proposal until the picture is confirmed
    confirmed: bool = False  # the picture as a whole: its labels are right, and none is missing
    crop: bool = False  # a close cut round one piece, not a scene
    partial: bool = False  # its source, or the model, says that some pieces may have no label
    sureness: float | None = None  # of the model's proposal, from 0 to 1; None until one has looked
    source: str = ""  # the camera, folder, video or repository, for figures by source
    group: str = ""  # pictures that share one stay on one side of a split
    credit: str = ""
    file: str = ""  # in the set's `pictures` folder
    width: int = 0
    height: int = 0
    fingerprint: str = ""  # a tiny thumbnail, for spotting near-twins
    proposed_by: str = ""  # the kinds and packs that were last asked for its labels
    edited: bool = False  # a person has changed it, so no model may replace its boxes or contact
    rejected: tuple[Label, ...] = ()  # what a model outlined and a person deleted

    @property
    def id(self) -> str:
        """A digest of the pixels."""
        return self.file.partition(".")[0]

    @property
    def faces(self) -> list[Face]:
        """Everything that it shows, boxed or not."""
        return [label.face for label in self.labels if label.face] + list(self.unboxed)
