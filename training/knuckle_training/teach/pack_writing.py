"""Writes a pack elsewhere and then moves it in, so that a failure leaves what was there."""

import hashlib
import secrets
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from knuckle_models.card import CARD_FILE, MODEL_FILE, SEGMENTER
from knuckle_models.packs.manifest import MANIFEST_FILE, MOST_EXAMPLES, Listed, Manifest
from knuckle_models.packs.pack import CLASSIFIER, EXAMPLES, Pack, example_path
from knuckle_training.errors import TrainingError
from knuckle_training.scenes import encode_picture
from knuckle_training.teach.examples import PATCH_PX, Example
from knuckle_vision.errors import InputError
from knuckle_vision.media.pictures import load_picture

MOST_A_VALUE = 40  # example crops, of about 6 kB each


@contextmanager
def drafting(out: Path) -> Iterator[Path]:
    """An empty pack to fill, which takes the place of `out` if all goes well."""
    try:
        _check_replaceable(out)
        out.resolve().parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out.resolve().parent).close()  # fails now, and not after minutes of work
        with tempfile.TemporaryDirectory(prefix="knuckle-teach-") as draft:
            for part in (CLASSIFIER, SEGMENTER, EXAMPLES):
                Path(draft, "pack", part).mkdir(parents=True)
            yield Path(draft, "pack")
            install(Path(draft, "pack"), out)
    except OSError as error:
        raise TrainingError(f"cannot write {out}: {error.strerror or error}") from error


def install(pack: Path, out: Path) -> None:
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
    for name in (MODEL_FILE, CARD_FILE):
        shutil.copyfile(source / name, folder / name)


def finish(draft: Path, manifest: Manifest, examples: Sequence[Example]) -> Pack:
    """Adds the example crops and the manifest to a draft that has its models."""
    counts: Counter[str] = Counter()
    listed: list[Listed] = []
    for example in examples:
        if example.value is not None and counts[example.value] < MOST_A_VALUE and len(listed) < MOST_EXAMPLES:
            counts[example.value] += 1
            example_path(draft, len(listed)).write_bytes(encode_picture(example.patch))
            listed.append(Listed(value=example.value, picture=example.picture))
    sums = {
        part: hashlib.sha256((draft / part / MODEL_FILE).read_bytes()).hexdigest() for part in (CLASSIFIER, SEGMENTER)
    }
    manifest = manifest.model_copy(update={"sha256": sums, "examples": listed})
    (draft / MANIFEST_FILE).write_text(manifest.model_dump_json(indent=2) + "\n", "utf-8")
    return Pack.load(draft)


def read_examples(pack: Pack) -> Iterator[Example]:
    for index, listed in enumerate(pack.manifest.examples):
        patch = load_picture(path := example_path(pack.folder, index))
        if patch.shape[:2] != (PATCH_PX, PATCH_PX):
            raise InputError(f"{path} is not {PATCH_PX} pixels square; copy the pack again")
        yield Example(patch, listed.value, listed.picture)


def _check_replaceable(out: Path) -> None:
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    if not (out / MANIFEST_FILE).is_file():
        raise TrainingError(f"{out} exists and is not a pack; give --out a new name")
    own = {out / MANIFEST_FILE, out / EXAMPLES, *(out / EXAMPLES).glob("[0-9][0-9][0-9][0-9].jpg")}
    own |= {out / part / name for part in (CLASSIFIER, SEGMENTER) for name in ("", MODEL_FILE, CARD_FILE)}
    if strange := sorted(path for path in out.rglob("*") if path not in own and path.name != ".DS_Store"):
        raise TrainingError(f"replacing {out} would lose {strange[0]}; move that away, or give --out a new name")
