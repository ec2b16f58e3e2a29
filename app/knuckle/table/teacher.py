"""Adapts the reader to this table's pieces, from the throws that the players settled or corrected.

It runs `knuckle label` and `knuckle teach` as processes of their own, so that the game goes on meanwhile and their
memory is given back.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from knuckle.errors import Conflict
from knuckle.table.table import Table
from knuckle_models.card import ModelError, known_kinds
from knuckle_models.packs.pack import Pack
from knuckle_training.errors import TrainingError
from knuckle_training.teach.pack_writing import install

PACKS_FOLDER = "packs"  # in the data folder, with a pack for each kind
LEAST_THROWS = 8  # with fewer, too few are kept back to show whether teaching helped
KEPT_BACK = 0.25
_KNUCKLE = sys.executable, "-P", "-c", "from knuckle.cli import main; main()"


class Teacher:
    """`given` are the packs from the command line. `on_change` is called once the pack for a kind has changed."""

    def __init__(self, table: Table, folder: Path, given: Sequence[Pack] = (), steps: int | None = None) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self._table, self._folder, self._given, self._steps = table, folder, given, steps
        self._lock, self._closed = threading.Lock(), False
        self._thread: threading.Thread | None = None
        self._process: subprocess.Popen[str] | None = None
        self._outcome: dict[str, Any] | None = None

    def packs_for(self, kind: str) -> list[Pack]:
        """Those given, and then the one taught here, unless a given pack stands in for this kind."""
        own = self._own(kind)
        return [*self._given, Pack.load(own)] if self._can_adapt(kind) and own.exists() else list(self._given)

    def status(self) -> dict[str, Any]:
        kind, busy = self._kind(), bool(self._thread and self._thread.is_alive())
        return {
            "kind": kind,
            "busy": busy,
            "throws": self._count_throws(kind) if kind and not busy else None,
            "least_throws": LEAST_THROWS,
            "taught": bool(kind and self._own(kind).exists()),
            "outcome": self._outcome if self._outcome and self._outcome["kind"] == kind else None,
        }

    def start(self) -> None:
        with self._lock:
            kind = self._idle_kind()
            if self._count_throws(kind) < LEAST_THROWS:
                raise Conflict(f"Teaching needs {LEAST_THROWS} throws that were settled or corrected.")
            self._outcome, self._thread = None, threading.Thread(target=self._run, args=(kind,), name="teacher")
            self._thread.start()

    def forget(self) -> None:
        """Drop the pack that was taught here. The throws stay, so it can be taught again."""
        with self._lock:
            shutil.rmtree(self._own(self._idle_kind()), ignore_errors=True)
            self._outcome = None
        self.on_change()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._process:
                self._process.terminate()
        if self._thread:
            self._thread.join()

    def _own(self, kind: str) -> Path:
        return self._folder / PACKS_FOLDER / kind

    def _can_adapt(self, kind: str) -> bool:
        stood_in_for = any(pack.manifest.kind != pack.manifest.plays_as == kind for pack in self._given)
        return kind in known_kinds() and not stood_in_for

    def _kind(self) -> str | None:
        expected = self._table.expected
        return expected.pieces if expected and self._can_adapt(expected.pieces) else None

    def _idle_kind(self) -> str:
        if self._thread and self._thread.is_alive():
            raise Conflict("Teaching is under way already.")
        if (kind := self._kind()) is None:
            raise Conflict("These pieces cannot be taught here. Use `knuckle teach`.")
        return kind

    def _count_throws(self, kind: str) -> int:
        with self._table.stored() as store:
            return sum(any(piece.kind == kind for piece in throw.reading.pieces) for throw in store.settled_throws())

    def _run(self, kind: str) -> None:
        try:
            self._outcome = self._teach(kind)
        except (TrainingError, ModelError, OSError) as error:
            self._outcome = {"kind": kind, "error": str(error)}

    def _teach(self, kind: str) -> dict[str, Any]:
        """What `knuckle teach --json` says, and whether the pack was taken into use: only if measured, and no worse."""
        with tempfile.TemporaryDirectory(prefix="knuckle-teacher-") as scratch:
            throws, pack = Path(scratch, "table"), Path(scratch, "pack")
            self._knuckle("label", throws, f"--pieces={kind}", f"--data={self._folder}", "--from-table", "--add-only")
            more = [f"--pack={earlier.folder}" for earlier in self.packs_for(kind)]
            more += [f"--steps={self._steps}"] if self._steps else []
            result = self._knuckle(
                "teach", throws, f"--pieces={kind}", f"--out={pack}", f"--keep-back={KEPT_BACK}", *more
            )
            if used := result["after"] is not None and not result["worse"]:
                self._own(kind).parent.mkdir(exist_ok=True)
                install(pack, self._own(kind))
                self.on_change()
        return {name: result[name] for name in ("kind", "before", "after")} | {"used": used}

    def _knuckle(self, *arguments: object) -> Any:
        command = [*_KNUCKLE, *map(str, arguments), "--threads=1", "--json"]
        with self._lock:
            if self._closed:
                raise TrainingError("the table is closing")
            process = self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
            )
        said, complaints = process.communicate()
        if not said.strip():
            raise TrainingError((complaints.strip().splitlines() or ["it was stopped"])[-1].removeprefix("knuckle: "))
        return json.loads(said)
