"""What every command shares: its consoles, JSON Lines, and how it fails."""

import json
from collections.abc import Mapping
from typing import Annotated, NoReturn

import typer
from rich.console import Console
from rich.progress import Progress

BAD_INPUT = 1
WRONG_USAGE = 2

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON Lines and nothing else.")]

# Markup and emoji codes are off, so that a name such as "[red]" prints as it was typed.
out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def print_json(row: Mapping[str, object]) -> None:
    print(json.dumps(row), flush=True)


def progress_bar() -> Progress:
    """A bar that shows only in a terminal, with whatever is printed meanwhile scrolling above it."""
    console = out if out.is_terminal else err
    return Progress(console=console, transient=True, disable=not console.is_terminal, redirect_stdout=out.is_terminal)


def complain(message: object) -> None:
    err.print(f"knuckle: {message}", soft_wrap=True)


def fail(message: object, status: int = BAD_INPUT) -> NoReturn:
    complain(message)
    raise typer.Exit(status)
