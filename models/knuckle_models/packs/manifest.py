"""`pack.json`: what a pack reads, and what it holds."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

FORMAT = 1
MANIFEST_FILE = "pack.json"
MOST_EXAMPLES = 5000

Name = Annotated[str, Field(pattern=r"^[^\p{Cc}]{1,80}$")]
Kind = Annotated[str, Field(pattern=r"^[^\p{Cc}\s,]{1,80}$")]


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)


class Listed(_Strict):
    """One example crop. Its file is named by its place in the list, so that a manifest holds no path."""

    value: Name
    picture: str = ""  # the id of the picture that it was cut from


class Manifest(_Strict):
    format: Annotated[int, Field(ge=1)] = FORMAT
    kind: Kind
    plays_as: Kind | None = None  # a shipped kind that these pieces stand in for
    mapping: dict[Name, int | Name] = {}  # from a class to that kind's value
    sha256: dict[str, str] = {}  # of each model's ONNX file
    pictures: list[str] = []  # the ids of those that it was taught from, which are no measure of it
    examples: Annotated[list[Listed], Field(max_length=MOST_EXAMPLES)] = []
