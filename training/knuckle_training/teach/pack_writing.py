"""Writes a pack elsewhere and then moves it in, so that a failure leaves what was there."""

import hashlib
import secrets
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from knuckle_models.card import CARD_FILE, MODEL_FILE, SEGMENTER
from knuckle_models.packs.manifest import FORMAT, MANIFEST_FILE, Manifest
from knuckle_models.packs.pack import CLASSIFIER, EXAMPLES, Pack, example_path
from knuckle_models.packs.samples import Sample
from knuckle_training.errors import TrainingError


@contextmanager
def drafting(out: Path) -> Iterator[Path]:
    """An empty pack to fill, which takes the place of `out` if all goes well."""
    try:
        _check_replaceable(out)
        out.resolve().parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out.resolve().parent).close()  # fails now, and not after minutes of work
        with tempfile.TemporaryDirectory(prefix="knuckle-teach-") as draft:
            Path(draft, "pack", EXAMPLES).mkdir(parents=True)
            yield Path(draft, "pack")
            _install(Path(draft, "pack"), out)
    except OSError as error:
        raise TrainingError(f"cannot write {out}: {error.strerror or error}") from error


def _install(pack: Path, out: Path) -> None:
    """Copies a pack beside `out`, and then swaps it in."""
    _check_replaceable(out)
    place = out.resolve()
    new, old = (place.with_name(f".{secrets.token_hex(6)}.{age}") for age in ("new", "old"))
    try:
        shutil.copytree(pack, new)
        if place.exists():
            place.rename(old)
        new.rename(place)
    finally:
        if old.exists() and not place.exists():
            old.rename(place)
        for leftover in new, old:
            shutil.rmtree(leftover, ignore_errors=True)


def copy_model(source: Path, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name in (MODEL_FILE, CARD_FILE):
        shutil.copyfile(source / name, folder / name)


def copy_networks(earlier: Pack | None, draft: Path) -> None:
    if earlier and earlier.manifest.has_networks:
        for part in CLASSIFIER, SEGMENTER:
            copy_model(earlier.folder / part, draft / part)


def finish(draft: Path, manifest: Manifest, samples: Sequence[Sample]) -> None:
    """Adds the samples and the manifest to a draft that has its networks, if it is to have any."""
    for index, sample in enumerate(samples):
        example_path(draft, index).write_bytes(sample.jpeg)
    networks = [path for part in (CLASSIFIER, SEGMENTER) if (path := draft / part / MODEL_FILE).exists()]
    rest = {
        "format": FORMAT,
        "sha256": {path.parent.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in networks},
        "examples": [sample.listed for sample in samples],
    }
    (draft / MANIFEST_FILE).write_text(manifest.model_copy(update=rest).model_dump_json() + "\n", "utf-8")


def _check_replaceable(out: Path) -> None:
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    if not (out / MANIFEST_FILE).is_file():
        raise TrainingError(f"{out} exists and is not a pack; give --out a new name")
    own = {out / MANIFEST_FILE, out / EXAMPLES, *(out / EXAMPLES).glob("[0-9][0-9][0-9][0-9].jpg")}
    own |= {out / part / name for part in (CLASSIFIER, SEGMENTER) for name in ("", MODEL_FILE, CARD_FILE)}
    if strange := sorted(path for path in out.rglob("*") if path not in own and path.name != ".DS_Store"):
        raise TrainingError(f"replacing {out} would lose {strange[0]}; move that away, or give --out a new name")
