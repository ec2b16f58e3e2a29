"""`knuckle odds`: a game's exact odds."""

from fractions import Fraction

import typer
from rich.table import Table

from knuckle.console.game_options import GameArgument, SetOption, open_game
from knuckle.console.terminal import JsonFlag, err, out, print_json

# A fraction with a longer denominator says less than the percentage beside it.
LONGEST_DENOMINATOR = 10_000


def register(app: typer.Typer) -> None:
    app.command()(odds)


def odds(name: GameArgument, settings: SetOption = None, as_json: JsonFlag = False) -> None:
    """Show a game's odds, computed exactly."""
    game = open_game(name, "First,Second", settings)
    with err.status("Solving the game. This is done once for each set of rules."):
        result = game.odds()
    if as_json:
        print_json({"game": game.name} | result.to_dict())
        return

    table = Table(box=None, pad_edge=False, show_header=False)
    table.add_column(overflow="fold")
    table.add_column(justify="right")
    table.add_column(style="dim")
    for figure in result.figures:
        number = f"{float(figure.value):.4f}".rstrip("0").rstrip(".")
        table.add_row(figure.label, *(_chance(figure.value) if figure.is_chance else (number,)))
    for chances in result.tables:
        if table.row_count:
            table.add_row()
        table.add_row(chances.label, style="bold")
        for outcome, chance in chances.rows.items():
            table.add_row(f"  {outcome}", *_chance(chance))
    out.print(table)
    for note in result.notes:
        out.print(note)


def _chance(chance: Fraction | float) -> tuple[str, str]:
    percent = f"{float(chance):.2%}" if chance >= 0.0001 or not chance else f"{100 * float(chance):.2g}%"
    return percent, str(chance) if isinstance(chance, Fraction) and chance.denominator <= LONGEST_DENOMINATOR else ""
