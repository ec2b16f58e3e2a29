"""What the table's commands share: where games are kept, and the forms that they are exported in."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_data_path

DataOption = Annotated[
    Path | None, typer.Option("--data", metavar="DIR", help="Where games are kept; your data folder by default.")
]


class Format(StrEnum):
    NOTATION = "notation"
    JSON = "json"
    CSV = "csv"


def data_folder(given: Path | None) -> Path:
    return given or user_data_path("knuckle")
