"""Tallies a spreadsheet: a row for each throw and a column for each die, or a row for each face with its count."""

from collections.abc import Iterator, Sequence

from knuckle_rules.errors import MalformedMove, RulesError, UnreadableFile, listed, shown, suggestion
from knuckle_rules.fairness.sheet import Holds, Row, Sheet, heading_key
from knuckle_rules.fairness.tally import By, Landing, Tally
from knuckle_rules.moves import Throw

# Headers over numbers that are no faces, however much they look like them.
NOT_DICE = ("total", "sum", "mean", "average", "group", "team", "table", "class", "round", "turn", "time", "#", "no")
SUMMING_UP = ("total", "totals", "sum", "mean", "average")  # these head a last row, too
FACE_HEADERS = ("face", "value", "side", "number", "outcome", "result", "score", "pose")
COUNT_HEADERS = ("count", "frequency", "freq", "times", "tally")


def tally_columns(sheet: Sheet, tally: Tally, by: By | None, chosen: Sequence[str]) -> None:
    """`chosen` names the columns to read, where their headers and contents would mislead."""
    columns = [_named(sheet, name) for name in chosen]
    faces = sheet.column(*FACE_HEADERS)
    if faces is not None and _lists_each_face(sheet, faces, tally):
        _tally_counts(sheet, tally, by, faces, columns)
        return
    columns = columns or [column for column in sheet.numeric if _holds_dice(sheet, column)] or [0]
    colours = sheet.column("colour", "color")
    if by is By.COLOUR and colours is None:
        raise UnreadableFile(f"{sheet.source} has no column headed colour. For a column to each die, give --by column.")
    _note_columns(sheet, tally, columns)
    names = _distinct_names(sheet, columns)
    for row in _rows(sheet):
        throws = {column: _throw(sheet, row, column) for column in columns if row[column]}
        colour = None if colours is None else row[colours].casefold() or None
        pieces = [
            Landing(str(value), by and (names[column] if by is By.COLUMN else colour))
            for column, throw in throws.items()
            for value in throw.values
        ]
        tally.add(pieces, in_contact=any(throw.contact for throw in throws.values()))


def _named(sheet: Sheet, name: str) -> int:
    column = sheet.column(name)
    if column is None:
        headers = [cell for cell in sheet.header.cells if cell] if sheet.header else []
        raise UnreadableFile(f"{sheet.source} has no column headed {shown(name)}.{suggestion(name, headers)}")
    return column


def _holds_dice(sheet: Sheet, column: int) -> bool:
    words = heading_key(sheet.name(column)).split()
    is_named_otherwise = len(sheet.numeric) > 1 and bool(words) and words[-1] in NOT_DICE
    return not (sheet.numbers_rows(column) or is_named_otherwise)


def _distinct_names(sheet: Sheet, columns: Sequence[int]) -> dict[int, str]:
    names: dict[int, str] = {}
    for column in columns:
        name = sheet.name(column)
        names[column] = f"{name} (column {column + 1})" if name in names.values() else name
    return names


def _note_columns(sheet: Sheet, tally: Tally, columns: Sequence[int]) -> None:
    width = len(sheet.header.cells) if sheet.header else max(sheet.numeric, default=0) + 1
    if others := [sheet.name(column) for column in range(width) if column not in columns and sheet.sample(column)]:
        tally.notes.append(f"These columns were not counted: {listed(others, 'and')}.")


def _rows(sheet: Sheet) -> Iterator[Row]:
    """Without those that sum the others up, or repeat the header."""
    for row in sheet.rows():
        first = next((cell for cell in row.cells if cell), "")
        if heading_key(first) not in SUMMING_UP and not (sheet.header and row.cells == sheet.header.cells):
            yield row


def _throw(sheet: Sheet, row: Row, column: int) -> Throw:
    try:
        throw = sheet.parse(row[column])
        if not isinstance(throw, Throw):
            raise MalformedMove(f"{shown(row[column])} is not a throw.")
    except RulesError as error:
        choose = " If that column holds no dice, choose those that do with --column." * (sheet.header is not None)
        raise type(error)(f"{sheet.source}, line {row.number}, {sheet.name(column)}: {error}{choose}") from error
    return throw


def _lists_each_face(sheet: Sheet, column: int, tally: Tally) -> bool:
    """Whether the rows are faces with their counts, and not throws."""
    if sheet.column(*COUNT_HEADERS) is not None:
        return True
    cells = [cell for cell in sheet.sample(column) if sheet.holds(cell) is Holds.FACES]
    return len(sheet.numeric) > 1 and [str(sheet.parse(cell)) for cell in cells] == tally.faces


def _tally_counts(sheet: Sheet, tally: Tally, by: By | None, faces: int, columns: Sequence[int]) -> None:
    counts, sets = sheet.column("count", "frequency"), sheet.column("set", "die", "colour", "color")
    if not columns:
        others = [each for each in sheet.numeric if each != faces and heading_key(sheet.name(each)) not in SUMMING_UP]
        columns = others if counts is None else [counts]
    names = _distinct_names(sheet, columns)
    for row in _rows(sheet):
        face = str(_throw(sheet, row, faces))
        for column in columns:
            cell = row[column] or "0"
            if face not in tally.shares or not (cell.isascii() and cell.isdecimal() and len(cell) < 10):
                place = f"{sheet.source}, line {row.number}"
                raise UnreadableFile(f"{place}: expected one face and how often it came up, not {shown(cell)}.")
            name = names[column] if sets is None else row[sets].removeprefix("'")
            for each in (tally, tally.die(name)) if by else (tally,):
                each.counts[face] += int(cell)
                each.throws += int(cell)
