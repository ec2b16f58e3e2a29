"""`knuckle dataset import` and `export`: move labels in and out of a data set."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from knuckle.console.terminal import BAD_INPUT, WRONG_USAGE, JsonFlag, complain, fail, out, print_json, progress_bar
from knuckle_vision.errors import InputError

if TYPE_CHECKING:
    from knuckle_training.datasets import Face

SetArgument = Annotated[Path, typer.Argument(metavar="SET", help="The data set's folder.")]


class FormatName(StrEnum):
    """The data sets' own `Format`, which would bring OpenCV into every command's start."""

    COCO = "coco"
    YOLO = "yolo"
    CROPS = "crops"


def register(app: typer.Typer) -> None:
    dataset = typer.Typer(no_args_is_help=True, help="Move labels in and out of a data set.")
    dataset.command("import")(import_)
    dataset.command()(export)
    app.add_typer(dataset, name="dataset")


def import_(
    source: Annotated[Path, typer.Argument(metavar="SOURCE", help="A folder, a zip archive or a label file.")],
    folder: SetArgument,
    pieces: Annotated[
        str | None, typer.Option(metavar="KIND", help="The classes' kind; by default told from the files or the names.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Import COCO, YOLO, class folders or labels.jsonl. The labels count as confirmed."""
    from knuckle.labelling.kinds import SHIPPED_VALUES
    from knuckle_training.datasets import UNNAMED_KIND, import_labels
    from knuckle_training.datasets.names import kind_name

    try:
        kind = None if pieces is None else kind_name(pieces)
    except InputError as error:
        fail(error, WRONG_USAGE)
    try:
        with progress_bar() as progress:
            track = partial(progress.track, description="Importing")
            report = import_labels(source, folder, kind, SHIPPED_VALUES, track)
    except InputError as error:
        fail(error)
    if as_json:
        classes = [{"kind": kind, "value": value, "labels": count} for (kind, value), count in report.faces.items()]
        row = {name: value for name, value in vars(report).items() if name != "faces"}
        print_json(row | {"labels": report.faces.total(), "classes": classes})
    else:
        _say(
            f"Imported {_count(report.pictures, 'picture')} with {_count(report.faces.total(), 'label')}", report.format
        )
        _show_classes(report.faces)
        if report.duplicates:
            out.print(f"Already in the set: {_count(report.duplicates, 'picture')}.")
        if report.unlabelled:
            out.print(f"Still to be labelled, with `knuckle label`: {_count(report.unlabelled, 'picture')}.")
        if any(face.kind == UNNAMED_KIND for face in report.faces):
            out.print(f'The classes fit no known kind, so theirs is "{UNNAMED_KIND}"; `teach --pieces` names it.')
    _finish(report.conflicts, report.faults)


def export(
    folder: SetArgument,
    destination: Annotated[Path, typer.Argument(metavar="DEST", help="A new or empty folder.")],
    form: Annotated[FormatName, typer.Option("--format", case_sensitive=False, help="crops is a folder a class.")],
    val: Annotated[float, typer.Option(metavar="SHARE", help="Keep back this share, such as 0.2, to validate.")] = 0,
    polygons: Annotated[bool, typer.Option("--polygons", help="For YOLO, write outlines and not boxes.")] = False,
    proposed: Annotated[bool, typer.Option("--proposed", help="Also write labels that nobody confirmed.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Export the confirmed labels, with their pictures."""
    from knuckle_training.datasets import DataSet, Format, export_labels

    if not 0 <= val < 1:
        fail(f"--val takes a share from 0 up to 1, such as 0.2, and not {val:g}.", WRONG_USAGE)
    if polygons and form is FormatName.CROPS:
        fail("--polygons does not go with --format crops.", WRONG_USAGE)
    try:
        with progress_bar() as progress:
            progress.add_task("Exporting", total=None)
            report = export_labels(DataSet.open(folder), destination, Format(form), val, polygons, proposed)
    except InputError as error:
        fail(error)
    if as_json:
        print_json({"format": form} | vars(report))
    else:
        sides = f"{report.train:,} to train on, {report.val:,} kept back" if val else form
        _say(f"Exported {_count(report.train + report.val, 'picture')} with {_count(report.labels, 'label')}", sides)
        for what, count in report.left_out.items():
            out.print(f"Left out: {what}: {count:,}", soft_wrap=True)
    _finish(report.warnings, report.faults)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _say(sentence: str, aside: str) -> None:
    out.print(f"{sentence} ({aside}).", soft_wrap=True)


def _show_classes(counts: "Mapping[Face, int]") -> None:
    from knuckle_training.datasets.names import natural_order

    table = Table("Kind", "Class", "Labels", box=None, pad_edge=False)
    for face in sorted(counts, key=lambda face: (face.kind, natural_order(face.value))):
        table.add_row(*face, f"{counts[face]:,}")
    if counts:
        out.print(table)


def _finish(warnings: Sequence[str], faults: Sequence[str]) -> None:
    for message in *warnings, *faults:
        complain(message)
    if faults:
        raise typer.Exit(BAD_INPUT)
