"""The names of kinds and classes: kept as they were written, and matched loosely."""

import re
import unicodedata
from collections.abc import Iterable

from knuckle_training.datasets.errors import DataSetError

LONGEST_NAME = 80


def clean_name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise DataSetError(
            f"{text[: LONGEST_NAME + 1]!r} cannot be a name; use 1 to {LONGEST_NAME} printable characters"
        )
    return name


def kind_name(text: str) -> str:
    """A name that `--pieces` can take and a folder can have."""
    name = "-".join(text.lower().split())
    if not re.fullmatch(r"[^\W_][\w-]{0,39}", name):
        raise DataSetError(f"{text!r} cannot name a kind; use up to 40 letters, digits and hyphens, such as d20")
    return name


def printable(text: str) -> str:
    """A file's name need not be valid Unicode, but what is stored of it must."""
    return text.encode(errors="replace").decode()


def _loose(name: str) -> str:
    return re.sub(r"(?<=\w)[ _](?=\w)", "-", name.casefold())


def known_as(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that means the same: "Leaning Jowler" is "leaning-jowler"."""
    alike = [known for known in names if _loose(known) == _loose(name)]
    return name if name in alike else next(iter(alike), None)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def natural_order(name: str) -> list[str | int]:
    """A sort key that puts "2" before "10"."""
    return [int(part) if odd % 2 else part for odd, part in enumerate(re.split(r"([0-9]{1,18})", name.casefold()))]
