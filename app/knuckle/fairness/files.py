"""Reads a set of throws for `knuckle fairness`, and writes its files."""

import sys
from collections.abc import Sequence
from pathlib import Path

from typer import format_filename

from knuckle.console.reading_options import open_packs
from knuckle.console.terminal import WRONG_USAGE, fail
from knuckle_rules import VALUES, Game
from knuckle_rules.fairness.files import Request, tally_text
from knuckle_rules.fairness.tally import Tally, one_kind
from knuckle_rules.notation import plain
from knuckle_rules.pieces import Value
from knuckle_rules.textfile import read_stream, read_text

PIPE = Path("-")
WORKBOOKS = (".xlsx", ".ods", ".numbers")


def name_of(file: Path) -> str:
    return "standard input" if file == PIPE else format_filename(file)


def read_tally(file: Path, request: Request, game: Game | None) -> Tally:
    """Raises a `RulesError` that names the file."""
    source = name_of(file)
    if file == PIPE and (sys.stdin is None or sys.stdin.isatty()):
        fail("Give a file of throws, or pipe them in: knuckle replay VIDEO --json | knuckle fairness", WRONG_USAGE)
    if file.suffix.casefold() in WORKBOOKS:
        fail(f"{source} is a workbook. In your spreadsheet, save its sheet as CSV, and give that file.")
    text = read_stream(sys.stdin.buffer, source) if file == PIPE else read_text(file)
    return tally_text(text, source, request, game)


def taught_faces(
    kind: str | None, packs: Sequence[Path] | None, faces: str | None
) -> tuple[str | None, tuple[Value, ...]]:
    """The kind and its faces, by `--pieces`, `--pack` and `--faces`. The faces are empty if the rules know them."""
    kind = kind and one_kind(kind)
    if faces is not None:
        values = tuple("-".join(plain([face])) for face in faces.split(",") if face.strip())
        if len(set(values)) < 2:
            fail("--faces takes two or more faces with commas between them, as in --faces sun,moon,star.", WRONG_USAGE)
        return kind or "die", values
    for pack in reversed(open_packs(packs)):
        if kind in (None, pack.kinds[0]):
            return pack.kinds[0], () if pack.kinds[0] in VALUES else tuple(pack.classifier(pack.kinds[0]).card.values)
    return kind, ()


def write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        fail(f"{path} cannot be written: {error.strerror}. Give another name.")
