"""Each program in examples/ runs as its user would run it."""

import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from knuckle.table.store import Store
from knuckle.table.table import Table
from knuckle.web.tokens import lasting_tokens
from tests.app.footage import film, frames
from tests.table.support import PATIENCE_S, served, throw

ROOT = Path(__file__).parents[1]


def start(name, *arguments):
    command = [sys.executable, ROOT / "examples" / f"{name}.py", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=os.environ | {"no_proxy": "*"})


def output(program):
    with program:
        try:
            program.wait(PATIENCE_S)
        finally:
            program.kill()
        assert program.returncode == 0
        return program.stdout.read().splitlines()


def test_every_example_has_a_test():
    assert [path.stem for path in ROOT.glob("examples/*.py") if f"test_{path.stem}" not in globals()] == []


def test_count_faces():
    photo = ROOT / "docs/samples/dice.jpg"
    assert output(start("count_faces", photo, photo)) == ["3: ## 2", "4: ## 2"]


def test_roll_to_hit(tmp_path):
    assert output(start("roll_to_hit", film(tmp_path / "two.mp4", frames(2)))) == ["7: a miss", "11: a hit!"]


def test_follow_table(tmp_path):
    with closing(Store(tmp_path)) as store:
        table, tokens = Table(store), lasting_tokens(tmp_path, None)
        table.start("highest-throw", ["Ann", "Bob"], {})
        with served(table, tokens=tokens) as url:
            program = start("follow_table", url, tokens.view)
            assert program.stdout.readline() == "Ann 0, Bob 0\n"
            throw(table, 3, [4, 2])
            for move in "3 4", "correct 1 3 2", "6 6":
                table.move(move)
            lines = output(program)
    told = [line for line in lines if not line.startswith("Ann ")]
    assert (told[0].endswith("(low-confidence)"), told[2].startswith("Move 1 is now 3 2")) == (True, True)
    assert (told[1], told[3], lines[-1]) == ("Move 1: Ann threw 3 4", "Move 2: Bob threw 6 6", "Ann 5, Bob 12")
