"""Runs the `knuckle` command in this process."""

import json
from dataclasses import dataclass

from typer.testing import CliRunner

from knuckle.cli import build_app

APP = build_app()


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def throws(self):
        """The faces of each reading, in rising order."""
        readings = (row for row in self.rows if row.get("status", "error") != "error")
        return [sorted(piece["value"] for piece in row["pieces"]) for row in readings]


def knuckle(command, *arguments):
    result = CliRunner().invoke(APP, [*command.split(), *map(str, arguments)], catch_exceptions=False)
    return Run(result.exit_code, result.stdout, result.stderr)
