"""`knuckle fairness`: test throws for bias."""

from pathlib import Path
from typing import Annotated

import typer

from knuckle.console.game_options import PlayersOption, SetOption, open_game
from knuckle.console.outputs import keep_apart
from knuckle.console.terminal import WRONG_USAGE, JsonFlag, fail, out, print_json

FileArgument = Annotated[
    Path,
    typer.Argument(
        metavar="FILE",
        readable=False,
        show_default=False,
        help="Typed throws, or the output of replay --json. Without it, a pipe.",
    ),
]
KindOption = Annotated[
    str | None,
    typer.Option("--pieces", metavar="KIND", help="The kind of piece: that of the readings or the game, or else d6."),
]
AgainstOption = Annotated[
    Path | None, typer.Option(metavar="FILE", readable=False, help="Also compare with another set of throws.")
]
GameOption = Annotated[
    str | None, typer.Option("--game", metavar="GAME", help="The moves are of this game: leave out its kept pieces.")
]


def register(app: typer.Typer) -> None:
    app.command()(fairness)


def fairness(
    file: FileArgument = Path("-"),
    pieces: KindOption = None,
    against: AgainstOption = None,
    plot: Annotated[Path | None, typer.Option(metavar="OUT.svg", help="Draw the counts and their intervals.")] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a row for each face.")] = None,
    game: GameOption = None,
    players: PlayersOption = None,
    settings: SetOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Test throws for bias, and say how large a bias they could have missed."""
    from knuckle.fairness import data, screen
    from knuckle.fairness.files import name_of, read_tally, write
    from knuckle.fairness.plot import as_svg
    from knuckle_rules import RulesError, SetupError
    from knuckle_rules.fairness.report import compare, report_on
    from knuckle_rules.fairness.tally import known_kind

    if game is None and (players or settings):
        fail("--players and --set need a game, as in --game poker-dice.", WRONG_USAGE)
    if plot is not None and plot.suffix.casefold() != ".svg":
        fail(f"The plot is an SVG picture, so give --plot a name that ends in .svg, not {plot}.", WRONG_USAGE)
    if against == file:
        fail(f"{name_of(file)} cannot be compared with itself. Give --against other throws.", WRONG_USAGE)
    keep_apart([plot, csv], [file, against])
    games = [None if game is None else open_game(game, players, settings) for _ in (file, against)]
    try:
        tally = read_tally(file, None if pieces is None else known_kind(pieces), games[0])
        comparison = None if against is None else compare(tally, read_tally(against, tally.kind, games[1]))
    except SetupError as error:
        fail(error, WRONG_USAGE)
    except RulesError as error:
        fail(error)

    report = report_on(tally)
    reports = [(name_of(file), report)]
    if against and comparison:
        reports.append((name_of(against), comparison.other))
    if csv:
        write(csv, data.as_csv(reports))
    if plot:
        write(plot, as_svg(reports, comparison))
    if as_json:
        print_json(data.as_json(report, comparison))
    elif comparison is None:
        screen.print_report(report)
    else:
        for name, each in reports:
            out.print(name, style="underline", soft_wrap=True)
            screen.print_report(each)
            out.print()
        screen.print_comparison(comparison)
