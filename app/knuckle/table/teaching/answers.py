"""Which of the players' answers the reader has yet to learn, as the store's rows tell it."""

from typing import NamedTuple

from knuckle.table.database import Database

_KIND = "json_extract(reading, '$.pieces[0].kind')"


class Answer(NamedTuple):
    arrival: int
    kind: str  # of the throw's first piece
    move: str | None  # None if an answer was taken back


class Answers:
    """Changes go inside the store's transaction."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def untaught(self) -> list[Answer]:
        rows = "arrivals INDEXED BY arrivals_untaught WHERE answer IS NOT taught ORDER BY id"
        return [Answer(*row) for row in self._db.rows(f"SELECT id, {_KIND}, answer FROM {rows}")]

    def mark_taught(self, arrival: int, move: str | None) -> None:
        self._db.rows("UPDATE arrivals SET taught = ? WHERE id = ?", move, arrival)

    def left_to_stand(self, most: int) -> list[int]:
        """The latest throws that were scored as they were read, the last first."""
        stood = "step IS NOT NULL AND answer IS NULL AND json_extract(reading, '$.status') = 'ok'"
        return [
            row[0] for row in self._db.rows(f"SELECT id FROM arrivals WHERE {stood} ORDER BY id DESC LIMIT ?", most)
        ]
