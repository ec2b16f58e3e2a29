"""Rendered scenes kept on disk, so that training can go over them many times."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

from knuckle_files import replacing
from knuckle_training.errors import TrainingError
from knuckle_training.recipe import CLOSE, PAIRS, TABLES
from knuckle_training.render.generators.closeups import render_closeup
from knuckle_training.render.generators.pairs import render_pair
from knuckle_training.render.generators.stills import render_scene
from knuckle_training.render.generators.tables import render_table
from knuckle_training.scenes import Label, Scene

FORMAT = 2
SCENES_PER_SHARD = 250
_LAYERS = {"png": "hand_mask", "ids": "packed_ids", "geometry": "packed_geometry"}  # by the suffix of their files


def render_shards(folder: Path, subject: str, runs: Iterable[range], workers: int = 1) -> Iterator[Path]:
    """Yield the shards that cover some runs of a subject's seeds, rendering any missing."""
    parts = [run[start : start + SCENES_PER_SHARD] for run in runs for start in range(0, len(run), SCENES_PER_SHARD)]
    if workers == 1:
        yield from map(partial(_shard, folder, subject), parts)
        return
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        yield from pool.map(partial(_shard, folder, subject), parts)


def _shard(folder: Path, subject: str, seeds: range) -> Path:
    path = folder / f"{subject}-{seeds.start}-{seeds.stop}.v{FORMAT}.zip"
    if not path.exists():
        render = {PAIRS: render_pair, TABLES: render_table}.get(subject) or partial(render_scene, subject)
        if subject.endswith(CLOSE):
            render = partial(render_closeup, subject.removesuffix(CLOSE))
        write_shard(path, ((seed, render(seed)) for seed in seeds))
    return path


def write_shard(path: Path, scenes: Iterable[tuple[int, Scene]]) -> None:
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as shard:
        for seed, scene in scenes:
            _write(shard, str(seed), scene)


def _write(shard: zipfile.ZipFile, name: str, scene: Scene) -> None:
    shard.writestr(f"{name}.jpg", scene.picture)
    for suffix, field in _LAYERS.items():
        if (layer := getattr(scene, field)) is not None:
            shard.writestr(f"{name}.{suffix}", layer)
    labels = [asdict(label) | {"outline": label.outline.astype(float).round(1).tolist()} for label in scene.labels]
    pair = {} if scene.gap_mm is None else {"pair": {"gap_mm": scene.gap_mm, "piggyback": scene.piggyback}}
    shard.writestr(f"{name}.json", json.dumps({"labels": labels, "decoys": scene.decoys} | pair))


def _label(row: dict[str, Any]) -> Label:
    outline, slant = np.array(row.pop("outline"), np.float32), row.pop("slant", None)
    numerals, ups = (tuple(map(tuple, row.pop(name, ()))) for name in ("numerals", "ups"))
    return Label(outline=outline, slant=slant and tuple(slant), numerals=numerals, ups=ups, **row)


def read_shard(path: Path) -> Iterator[Scene]:
    try:
        with zipfile.ZipFile(path) as shard:
            names = dict.fromkeys(shard.namelist())
            for name in (name.removesuffix(".json") for name in names if name.endswith(".json")):
                notes = json.loads(shard.read(f"{name}.json"))
                layers = {
                    field: shard.read(file) for end, field in _LAYERS.items() if (file := f"{name}.{end}") in names
                }
                yield Scene(
                    shard.read(f"{name}.jpg"),
                    tuple(map(_label, notes["labels"])),
                    decoys=tuple(map(tuple, notes["decoys"])),
                    **(layers | notes.get("pair", {})),
                )
    except zipfile.BadZipFile as error:
        raise TrainingError(f"{path} is damaged; delete it, and it will be rendered again") from error
