"""`knuckle games`: list the games, their rules and their options."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer
from rich.padding import Padding
from rich.table import Table

from knuckle.console.terminal import WRONG_USAGE, JsonFlag, complain, fail, out, print_json

if TYPE_CHECKING:
    from knuckle_rules import GameInfo


def register(app: typer.Typer) -> None:
    app.command()(games)


def games(
    name: Annotated[str | None, typer.Argument(metavar="GAME", help="Show only this game.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """List the games, with their rules and options."""
    from knuckle_rules import SetupError, list_games
    from knuckle_rules.registry import describe_game

    try:
        found = list_games() if name is None else [describe_game(name)]
    except SetupError as error:
        fail(error, WRONG_USAGE)
    for game in found:
        if game.error:
            complain(game.error)
        elif as_json:
            print_json(asdict(game))
        else:
            _print_game(game)


def _print_game(game: "GameInfo") -> None:
    from knuckle_rules.options import spelled

    details = Table.grid(padding=(0, 2))
    details.add_column(style="cyan", no_wrap=True)
    details.add_column(overflow="fold")
    for option in game.options:
        choices = f"One of {', '.join(option.choices)}. " if option.choices else ""
        details.add_row(f"{option.name}={spelled(option.default)}", choices + option.help)
    out.print(game.name, style="bold")
    out.print(Padding.indent(game.summary, 2))
    if game.forms:
        out.print(Padding.indent(f"Decisions: {'; '.join(game.forms)}", 2))
    if game.options:
        out.print(Padding.indent(details, 4))
    out.print()
