"""The `knuckle` command: gathers the modules of `knuckle.commands` into one program."""

import importlib
import pkgutil
from importlib.metadata import version
from typing import Annotated

import typer

from knuckle import commands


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
    return app


def main() -> None:
    build_app()(prog_name="knuckle")
