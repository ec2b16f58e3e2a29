"""Tells what a file of throws holds, and tallies it."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from knuckle_rules.errors import SetupError, UnreadableFile, listed
from knuckle_rules.fairness.columns import tally_columns
from knuckle_rules.fairness.played import play_lines, tally_game
from knuckle_rules.fairness.readings import SeenThrow, from_csv_row, from_json, holds_readings, tally_readings
from knuckle_rules.fairness.sheet import Sheet
from knuckle_rules.fairness.tally import By, Tally
from knuckle_rules.fairness.typed import Line, tally_typed
from knuckle_rules.game import Game
from knuckle_rules.pieces import Value
from knuckle_rules.textfile import numbered_lines

MOST_TITLE_LINES = 20


@dataclass(frozen=True)
class Request:
    """What the user has said about a file."""

    kind: str | None = None
    values: tuple[Value, ...] = ()  # the faces of a taught kind
    by: By | None = None
    columns: Sequence[str] = ()


def tally_text(text: str, source: str, request: Request, game: Game | None = None) -> Tally:
    """With a `game`, the text is its moves. Raises a `RulesError` that names the source."""
    readings = _readings(text, source)
    if readings is not None:
        if game is not None:
            raise SetupError(f"--game is for typed moves, and {source} holds readings. Leave it out.")
        return tally_readings(readings, source, request.kind, request.values, request.by)
    moves = _history(text, source)
    if game is not None or moves is not None:
        if request.by or request.columns:
            raise SetupError(f"A game's moves do not say which die was which, so {source} cannot be split by die.")
        if game is not None:
            play_lines(game, numbered_lines(text) if moves is None else moves, source)
            return tally_game(game, request.kind, request.values)

    tally = Tally(request.kind or "d6", values=request.values)
    if moves is not None:
        tally_typed(moves, source, tally)
        return tally
    sheet = Sheet(text, source, tally)
    if titles := [row.number for row in sheet.titles]:
        tally.notes.append(f"Passed over as a title: line{'s' * (len(titles) > 1)} {listed(titles, 'and')}.")
    if request.by or request.columns or sheet.has_columns:
        tally_columns(sheet, tally, request.by, request.columns)
    else:
        tally_typed((line for line in numbered_lines(text) if line[0] >= sheet.first_line), source, tally)
    return tally


def _readings(text: str, source: str) -> list[SeenThrow] | None:
    if holds_readings(text):
        return list(from_json(text, source))
    rows = _own_csv(text, source, "status", "values")
    return None if rows is None else [from_csv_row(row, f"{source}, line {number}") for number, row in rows]


def _history(text: str, source: str) -> list[Line] | None:
    """The moves in a past game's CSV."""
    rows = _own_csv(text, source, "move", "illegal")
    return None if rows is None else [(number, row.get("move", "")) for number, row in rows if not row.get("illegal")]


def _own_csv(text: str, source: str, *headers: str) -> list[tuple[int, dict[str, str]]] | None:
    """The rows of a file with these headers, though a spreadsheet has saved it again or given it a title."""
    for start, line in islice(numbered_lines(text), MOST_TITLE_LINES):
        for delimiter in ",;\t":
            if {cell.strip('" ').casefold() for cell in line.split(delimiter)}.issuperset(headers):
                return list(_rows(text, source, delimiter, start))
    return None


def _rows(text: str, source: str, delimiter: str, start: int) -> Iterator[tuple[int, dict[str, str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        keys = next([cell.strip().casefold() for cell in cells] for cells in reader if reader.line_num >= start)
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield reader.line_num, dict(zip(keys, cells, strict=False))
    except csv.Error as error:
        raise UnreadableFile(f"{source}, line {reader.line_num}: {error}. Save it again as CSV.") from error
