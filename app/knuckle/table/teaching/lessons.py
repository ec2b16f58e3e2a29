"""What one kind has been taught at this table. It is kept as an ordinary pack."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from knuckle.errors import StorageError
from knuckle.scoring.throws import value_of
from knuckle_models.card import Card, known_kinds, model_folders
from knuckle_models.packs.manifest import Manifest
from knuckle_models.packs.pack import Pack, PackError
from knuckle_training.errors import TrainingError
from knuckle_training.teach.pack_writing import drafting, finish
from knuckle_training.teach.teaching import Teaching
from knuckle_vision.reading import Value
from knuckle_vision.still.reader import Reader

TAUGHT_FOLDER = "taught"  # in the data folder, with a pack of examples for each kind
ADAPTED_FOLDER = "packs"  # the same for the networks that release 0.1 adapted at the table
FORGET = "Choose Your pieces in the menu, and Forget what was taught"


def pack_folders(data: Path, kind: str) -> tuple[Path, Path]:
    """Where the kind's examples are, and where its adapted networks may be."""
    name = quote(kind, safe="").replace(".", "%2E")
    return data / TAUGHT_FOLDER / name, data / ADAPTED_FOLDER / name


def load_pack(folder: Path) -> Pack | None:
    try:
        return Pack.load(folder) if folder.exists() else None
    except PackError as error:
        raise PackError(f"{error}. {FORGET}") from error


def packs_for(data: Path, kinds: Sequence[str], given: Sequence[Pack]) -> list[Pack]:
    """Those given, and then any that were adapted here, unless a given pack stands in for their kind."""
    stood_in_for = {pack.manifest.plays_as for pack in given if pack.manifest.plays_as != pack.manifest.kind}
    adapted = (load_pack(pack_folders(data, kind)[1]) for kind in kinds if kind not in stood_in_for)
    return [*given, *filter(None, adapted)]


class Lessons(Teaching):
    """Goes on from what was saved. Raises PackError if that is damaged."""

    def __init__(self, reader: Reader, kind: str, data: Path) -> None:
        self.values, self._folder = reader.values[kind], pack_folders(data, kind)[0]
        saved = load_pack(self._folder)
        super().__init__(reader, kind, saved.samples if saved else ())

    def save(self) -> None:
        manifest = Manifest(kind=self.kind, values=self._own_values(), votes=True)
        try:
            with drafting(self._folder) as draft:
                finish(draft, manifest, self.samples)
        except TrainingError as error:
            raise StorageError(f"What was taught is not saved: {error}.") from error

    def _own_values(self) -> list[Value]:
        """None if the shipped kind has them all, so that the pack votes beside its model."""
        names = {*map(str, self.values), *filter(None, (sample.listed.value for sample in self.samples))}
        shipped = Card.load(model_folders()[self.kind]).values if self.kind in known_kinds() else []
        return [] if names <= set(map(str, shipped)) else [value_of(name, self.kind) for name in sorted(names)]
