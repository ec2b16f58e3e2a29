"""`knuckle stl`: an astragalus to print."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from knuckle.console.terminal import WRONG_USAGE, fail, out

# Shorter than this, the engraving is finer than a nozzle; longer, the mesh's facets show.
SHORTEST_MM, LONGEST_MM = 15, 100


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"


class Figures(StrEnum):
    ROMAN = "roman"
    ARABIC = "arabic"
    DOTS = "dots"


def register(app: typer.Typer) -> None:
    app.command()(stl)


def stl(
    file: Annotated[Path, typer.Argument(help="The STL file to write.", show_default=False)],
    side: Annotated[Side, typer.Option(help="The leg that the bone is from.")] = Side.LEFT,
    engrave: Annotated[Figures | None, typer.Option(help="Cut each face's value into it.", show_default=False)] = None,
    length_mm: Annotated[float, typer.Option("--length", help=f"In mm, from {SHORTEST_MM} to {LONGEST_MM}.")] = 30,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write an astragalus (a knucklebone) as an STL file in mm, for a 3D printer."""
    if not SHORTEST_MM <= length_mm <= LONGEST_MM:
        fail(f"--length must be from {SHORTEST_MM} to {LONGEST_MM} mm, not {length_mm:g}", WRONG_USAGE)
    if os.path.lexists(file) and not force:
        fail(f"{file} already exists; add --force to replace it")
    try:
        from knuckle_training.kinds.astragalus.printing import printable
    except ModuleNotFoundError as error:
        fail(f'stl needs the stl extra ({error.name} is missing). In the folder of knuckle, run: pip install ".[stl]"')

    bone = printable(length_mm, side is Side.RIGHT, engrave)
    try:
        with file.open("wb") as stream:
            bone.export(stream, "stl")
    except OSError as error:
        fail(f"cannot write {file}: {error.strerror}")
    depth_mm, _, width_mm = bone.extents
    out.print(f"Wrote {file}: a {side} astragalus, {length_mm:g} x {width_mm:.1f} x {depth_mm:.1f} mm.", soft_wrap=True)
