"""The `knuckle` command: gathers the modules of `knuckle.commands` into one program."""

import errno
import importlib
import pkgutil
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from knuckle import commands
from knuckle.console.help import show_switches_bare
from knuckle.console.streams import StdoutError, discard_stdout, prepare_streams
from knuckle.console.terminal import BAD_INPUT, complain
from knuckle_vision.errors import is_out_of_memory


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"knuckle {version('knuckle')}")
        raise typer.Exit


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def knuckle(
        _: Annotated[
            bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
        ] = False,
    ) -> None:
        """Read thrown dice from photos, videos or a camera, and keep the score. Try: knuckle demo"""

    for module in pkgutil.walk_packages(commands.__path__, f"{commands.__name__}."):
        if not module.ispkg:
            importlib.import_module(module.name).register(app)
    show_switches_bare(app)
    return app


def main() -> None:
    prepare_streams()
    stdout = sys.stdout  # after a broken pipe, typer puts one that hides errors in its place
    try:
        try:
            build_app()(prog_name="knuckle")
        finally:
            stdout.flush()
    except StdoutError as error:
        discard_stdout()
        if error.errno != errno.EPIPE:  # a reader that has had enough, such as `head`, is no fault
            cause = "it is closed" if error.errno == errno.EBADF else error.strerror
            complain(f"Standard output cannot be written: {cause}. Send it somewhere else.")
        sys.exit(BAD_INPUT)
    except Exception as error:
        if not is_out_of_memory(error):
            raise
        complain("There is too little free memory. Close other programs, or try --threads 1 or smaller pictures.")
        sys.exit(BAD_INPUT)
