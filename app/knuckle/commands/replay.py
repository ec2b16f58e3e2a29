"""`knuckle replay`: a reading for each throw in a video, and the score."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from knuckle.console.game_options import (
    DecisionsOption,
    GameOption,
    HoldAtOption,
    PlayersOption,
    SetOption,
    open_game,
    open_scorekeeper,
    with_pieces,
)
from knuckle.console.outputs import keep_apart
from knuckle.console.reading_options import (
    CountOption,
    PackOption,
    PiecesOption,
    ThreadsOption,
    open_packs,
    open_reader,
)
from knuckle.console.terminal import BAD_INPUT, WRONG_USAGE, JsonFlag, fail
from knuckle.console.tray_options import TrayOption, open_tray
from knuckle_vision.errors import InputError

AnnotateOption = Annotated[
    Path | None,
    typer.Option("--annotate", metavar="OUT.mp4", help="Write the video with the faces and score drawn on."),
]


def register(app: typer.Typer) -> None:
    app.command()(replay)


def replay(
    videos: Annotated[list[str], typer.Argument(metavar="VIDEO...", help="Videos, in the order of play.")],
    game: GameOption = None,
    players: PlayersOption = None,
    settings: SetOption = None,
    hold_at: HoldAtOption = None,
    decisions: DecisionsOption = None,
    pieces: PiecesOption = None,
    count: CountOption = None,
    annotate: AnnotateOption = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a row for each throw.")] = None,
    notation: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the moves, with their times, for `knuckle score`.")
    ] = None,
    fps: Annotated[
        float | None, typer.Option(metavar="N", help="The frame rate, for a file with no times or wrong ones.")
    ] = None,
    tray: TrayOption = None,
    packs: PackOption = None,
    threads: ThreadsOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Read each throw in a video. With --game, keep the score."""
    from knuckle.batch.exports import Exports
    from knuckle.batch.videos import Replay
    from knuckle_vision.media.recorder import Recorder
    from knuckle_vision.media.video import LEAST_FPS, MOST_FPS
    from knuckle_vision.rig.file import load_rig, rig_path

    if game is None and notation:
        game = "free"
    if game is None and (players or settings or decisions or hold_at is not None):
        fail("--players, --set, --hold-at and --decisions need a game, as in --game pig.", WRONG_USAGE)
    if fps is not None and not LEAST_FPS <= fps <= MOST_FPS:
        fail(f"--fps takes a rate from {LEAST_FPS} to {MOST_FPS}, not {fps:g}.", WRONG_USAGE)
    keep_apart([annotate, csv, notation], [*videos, decisions, tray])
    keeper = None
    if game is not None:
        settings = [*with_pieces(open_game(game, players, settings), pieces), *(settings or ())]
        keeper = open_scorekeeper(open_game(game, players, settings), hold_at, decisions)
    profile = open_tray(tray)
    reader = open_reader(pieces or (keeper.game.expects().pieces if keeper else None), threads, open_packs(packs))
    try:
        with ExitStack() as stack:
            recorder = None if annotate is None else stack.enter_context(Recorder(annotate, threads=threads))
            run = Replay(reader, Exports(csv, notation), as_json, keeper, count, fps, threads, recorder, profile)
            run.rig = load_rig(rig_path(tray)) if tray else run.rig
            whole = run.watch(videos)
        run.conclude()
    except InputError as error:
        fail(error)
    if not whole:
        raise typer.Exit(BAD_INPUT)
