"""Finds the table in a file that a spreadsheet saved: its title, its header and its rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum, auto
from itertools import islice, pairwise, takewhile, zip_longest

from knuckle_rules.errors import MalformedMove, UnreadableFile
from knuckle_rules.fairness.tally import Tally
from knuckle_rules.fairness.typed import parser_for
from knuckle_rules.moves import Throw
from knuckle_rules.notation import plain
from knuckle_rules.pieces import VALUES
from knuckle_rules.textfile import SPREADSHEET_ERROR, is_blank, numbered_lines

SAMPLED_ROWS = 200  # enough to tell what each column holds
NEAR = 0.8  # "troter" is this like a face, and the header "Side" is not
ROW_NUMBERS = ("", "#", "n", "no", "number", "throw", "roll", "trial", "turn", "try", "index")  # as headers

_NAMED_FACES = [value for values in VALUES.values() for value in values if isinstance(value, str) and len(value) > 2]


class Holds(Enum):
    NOTHING = auto()
    FACES = auto()
    NUMBER = auto()  # a whole one that is no face, or a spreadsheet's error in its place
    MOVE = auto()  # a decision or an edit
    TEXT = auto()


_VALUES = {Holds.FACES, Holds.NUMBER}


@dataclass(frozen=True)
class Row:
    number: int  # of its line
    cells: Sequence[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def heading_key(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|#", heading.casefold()))


def _counts_up(cells: Sequence[str]) -> bool:
    """As the numbers of throws or of dice do."""
    numbers = [int(cell) for cell in cells if re.fullmatch(r"[0-9]{1,9}", cell)]
    return len(numbers) > 1 and all(after == before + 1 for before, after in pairwise(numbers))


class Sheet:
    """Any text can be seen as one. Typed moves just have no title and no header."""

    def __init__(self, text: str, source: str, tally: Tally) -> None:
        self.source, self.parse, self._text, self._faces = source, parser_for(tally), text, tally.shares
        lines = [line for _, line in islice(numbered_lines(text), SAMPLED_ROWS)]
        self._delimiter = next((mark for mark in "\t;," if 2 * sum(mark in line for line in lines) >= len(lines)), None)
        sample = list(islice(self._all_rows(), SAMPLED_ROWS))
        self.numeric = self._numeric_columns(sample)
        headings = list(takewhile(self._is_heading, sample))
        self._above = headings if len(headings) < len(sample) else []
        self._body = sample[len(self._above) :]
        self.header = self._as_header(self._above[-1]) if self._above else None
        self.titles = self._above[:-1] if self.header else self._above

    @property
    def has_columns(self) -> bool:
        """Whether it is more than a list of moves, with or without a title."""
        if any(self.holds(" ".join(row.cells)) is Holds.MOVE for row in self._body):
            return False
        return self.numbers_rows(0) or (self.header is not None and any(len(row.cells) > 1 for row in self._body))

    @property
    def first_line(self) -> int:
        """The number of the first line that is neither title nor header."""
        return self._body[0].number if self._above else 1

    def rows(self) -> Iterator[Row]:
        return islice(self._all_rows(), len(self._above), None)

    def sample(self, column: int) -> list[str]:
        return [row[column] for row in self._body if row[column]]

    def numbers_rows(self, column: int) -> bool:
        """A die could count up too, but not past its faces."""
        cells = self.sample(column)
        if len(self.numeric) < 2 or cells[:1] not in (["0"], ["1"]) or not _counts_up(cells):
            return False
        is_headed_so = self.header is not None and heading_key(self.header[column]) in ROW_NUMBERS
        return is_headed_so or any(self.holds(cell) is Holds.NUMBER for cell in cells)

    def name(self, column: int) -> str:
        return (self.header and " ".join(self.header[column].split())) or f"column {column + 1}"

    def column(self, *names: str) -> int | None:
        """The first one whose header is among these."""
        keys = [heading_key(cell) for cell in self.header.cells] if self.header else []
        return next((keys.index(key) for key in map(heading_key, names) if key in keys), None)

    def holds(self, cell: str) -> Holds:
        if not cell:
            return Holds.NOTHING
        try:
            return Holds.FACES if isinstance(self.parse(cell), Throw) else Holds.MOVE
        except MalformedMove:
            return Holds.NUMBER if re.fullmatch(r"-?[0-9\s]+", cell) or SPREADSHEET_ERROR.match(cell) else Holds.TEXT

    def _numeric_columns(self, rows: Sequence[Row]) -> list[int]:
        """Those that mostly hold faces or whole numbers, in the rows that have any."""
        held = [kinds for row in rows if _VALUES.intersection(kinds := [self.holds(cell) for cell in row.cells])]
        counts = (Counter(column) for column in zip_longest(*held))
        return [at for at, each in enumerate(counts) if 0 < sum(each[kind] for kind in _VALUES) >= each[Holds.TEXT]]

    def _all_rows(self) -> Iterator[Row]:
        if self._delimiter is None:
            for number, line in numbered_lines(self._text):
                cells = re.findall(r'"([^"]*)"|([^\s"]+)', re.split(r"\s#", line)[0])
                words = [quoted or bare for quoted, bare in cells]
                yield Row(number, min(words, plain(words, self._faces), key=len))  # "side dot" is one cell
            return
        reader = csv.reader(io.StringIO(self._text, newline=None), delimiter=self._delimiter, skipinitialspace=True)
        try:
            for cells in reader:
                # A whole number may have been given decimal places, and "#" may head the numbers of the throws.
                cells = [re.sub(r"^([0-9]+)[.,]0+$", r"\1", cell.strip()) for cell in cells]
                if cells[:1] == ["#"] or not is_blank(self._delimiter.join(cells)):
                    yield Row(reader.line_num, cells)
        except csv.Error as error:
            raise UnreadableFile(f"{self.source}, line {reader.line_num}: {error}. Save it again as CSV.") from error

    def _is_heading(self, row: Row) -> bool:
        """Words where values belong. A move is not passed over as one, and neither is a throw with a slip in it."""
        cells = [cell for cell in row.cells if cell]
        words = [cell for cell in cells if self.holds(cell) in (Holds.TEXT, Holds.MOVE)]
        is_misspelt = any(get_close_matches(word.casefold()[:40], _NAMED_FACES, 1, NEAR) for word in words)
        if not words or self.holds(" ".join(cells)) is Holds.MOVE or is_misspelt:
            return False
        if len(words) == len(cells):
            return True
        if self._delimiter is None:
            return 2 * len(words) + (cells[0] in words) > len(cells)
        heads_numbers = any(row[column] in words for column in self.numeric)
        numbers_dice = _counts_up(cells) and (heads_numbers or len(cells) - len(words) > 2)
        return cells[0] in words and (numbers_dice or (heads_numbers and Holds.FACES not in map(self.holds, cells)))

    def _as_header(self, row: Row) -> Row | None:
        """None for a title, which takes only its row's first cell or, with no delimiter, any number of words."""
        width = Counter(len(each.cells) for each in self._body).most_common(1)[0][0]
        if width == 1:
            return Row(row.number, [" ".join(row.cells)])
        if self._delimiter is None:
            return row if len(row.cells) == width else None
        return row if any(row.cells[1:]) and len(row.cells) > max(self.numeric, default=0) else None
