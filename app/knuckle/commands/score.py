"""`knuckle score`: keep the score of typed moves."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from knuckle.console.game_options import GameArgument, PlayersOption, SetOption, open_game, print_state
from knuckle.console.game_text import advice_text, narration
from knuckle.console.terminal import JsonFlag, complain, fail, out, print_json

if TYPE_CHECKING:
    from knuckle_rules import Game


def register(app: typer.Typer) -> None:
    app.command()(score)


def score(
    name: GameArgument,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", readable=False, help="One move a line. Without it, a pipe or a prompt."),
    ] = None,
    players: PlayersOption = None,
    settings: SetOption = None,
    advice: Annotated[bool, typer.Option("--advice", help="Also say what is best to do next.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Show only the final state, not what each move did.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Keep the score of typed moves, from a file, a pipe or a prompt."""
    from knuckle.console.prompt import Prompt

    game = open_game(name, players, settings)
    if file == Path("-"):
        file = None
    if file is None and sys.stdin is not None and sys.stdin.isatty():
        Prompt(game, sys.stderr if as_json else sys.stdout, always_advise=advice).run(sys.stdin)
        advice = advice and as_json
    else:
        _play_file(game, file, narrate=not (quiet or as_json))

    if as_json:
        best = game.advice() if advice else None
        print_json(game.state() | ({"advice": best and asdict(best)} if advice else {}))
        return
    print_state(game)
    if advice and not game.over:
        out.print(advice_text(game), soft_wrap=True)


def _play_file(game: "Game", file: Path | None, *, narrate: bool) -> None:
    from knuckle_rules import IllegalMove, MalformedMove, RulesError
    from knuckle_rules.textfile import numbered_lines, read_stream, read_text

    source = str(file or "standard input")
    if file is None and sys.stdin is None:
        fail("Standard input is closed. Give a file of moves.")
    try:
        text = read_text(file) if file else read_stream(sys.stdin.buffer, source)
    except RulesError as error:
        fail(error)
    for number, line in numbered_lines(text):
        try:
            outcome = game.play(line)
        except MalformedMove as error:
            fail(f"{source}, line {number}: malformed move. {error}")
        except IllegalMove as error:
            fail(f"{source}, line {number}: illegal move ({game.normalize(line)}). {error}")
        if narrate:
            print(narration(outcome))
        for move in outcome.made_illegal:
            complain(f"{source}, line {number}: move {move.number} ({move.move}) is now illegal. {move.illegal}")
    if narrate and game.moves:
        print()
