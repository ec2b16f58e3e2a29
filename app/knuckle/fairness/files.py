"""Reads a set of throws for `knuckle fairness`, and writes its files."""

import sys
from pathlib import Path

from typer import format_filename

from knuckle.console.terminal import WRONG_USAGE, fail
from knuckle_rules import Game
from knuckle_rules.fairness.played import play_text, tally_game
from knuckle_rules.fairness.readings import holds_readings, tally_readings
from knuckle_rules.fairness.tally import Tally
from knuckle_rules.fairness.typed import tally_typed
from knuckle_rules.textfile import read_stream, read_text

PIPE = Path("-")


def name_of(file: Path) -> str:
    return "standard input" if file == PIPE else format_filename(file)


def read_tally(file: Path, kind: str | None, game: Game | None) -> Tally:
    """Raises a `RulesError` that names the file."""
    source = name_of(file)
    if file == PIPE and (sys.stdin is None or sys.stdin.isatty()):
        fail("Give a file of throws, or pipe them in: knuckle replay VIDEO --json | knuckle fairness", WRONG_USAGE)
    text = read_stream(sys.stdin.buffer, source) if file == PIPE else read_text(file)
    if holds_readings(text):
        if game is not None:
            fail(f"--game is for typed moves, and {source} holds readings. Leave it out.", WRONG_USAGE)
        return tally_readings(text, source, kind)
    if game is None:
        return tally_typed(text, source, kind or "d6")
    play_text(game, text, source)
    return tally_game(game, kind)


def write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        fail(f"{path} cannot be written: {error.strerror}. Give another name.")
