"""A program written against a release keeps working: each line of its `public.txt` still holds."""

import dataclasses
import inspect
import re
from importlib.metadata import EntryPoint
from pathlib import Path
from pkgutil import resolve_name

import pytest
import typer

from knuckle.table.store import Store
from knuckle.table.table import Table
from knuckle_rules import Rules, new_game, registry
from tests.app.running import APP
from tests.table.support import client, served

ROOT = Path(__file__).parents[2]
PROMISED = [line for path in Path(__file__).parent.glob("*/public.txt") for line in path.read_text().splitlines()]


def promised(pattern):
    matches = [match.groups() for line in PROMISED if (match := re.fullmatch(pattern, line))]
    assert matches
    return matches


NAMES = promised(r"(knuckle\w*\.[\w.]+)")
PARAMETERS = promised(r"(knuckle[\w.]+)\((\w+)(?: at (\d))?\)")
FLAGS = promised(r"knuckle ([a-z ]*)(--[a-z-]+)")
ROUTES = promised(r"(GET|POST) (/.*)")
VARIABLES = promised(r"env (\w+)")
GROUPS = promised(r"entry point (.+)")


def exists(name):
    owner, _, last = name.rpartition(".")
    owner = resolve_name(owner)
    fields = [field.name for field in dataclasses.fields(owner)] if dataclasses.is_dataclass(owner) else []
    return hasattr(owner, last) or last in fields


def test_every_promise_is_of_a_sort_that_is_checked():
    assert sum(map(len, (NAMES, PARAMETERS, FLAGS, ROUTES, VARIABLES, GROUPS))) == len(PROMISED)


def test_names_are_where_they_were():
    assert [name for (name,) in NAMES if not exists(name)] == []


def test_parameters_keep_their_names_and_places():
    for function, name, place in PARAMETERS:
        parameters = inspect.signature(resolve_name(function)).parameters
        assert name in parameters, function
        if place:
            assert list(parameters).index(name) == int(place), (function, name)
            assert parameters[name].kind is not inspect.Parameter.KEYWORD_ONLY, (function, name)


def test_commands_keep_their_flags():
    program = typer.main.get_command(APP)
    for words, flag in FLAGS:
        command = program
        for word in words.split():
            command = command.commands[word]
        assert any(flag in option.opts + option.secondary_opts for option in command.params), (words, flag)


def test_routes_still_answer(tmp_path):
    table = Table(Store(tmp_path))
    table.start("simple-pig", ["Ann", "Bob"], {})
    with served(table) as url, client(url) as http:
        for method, path in ROUTES:
            with http.stream(method, path, json={"move": "3", "id": "1"} if method == "POST" else None) as response:
                assert response.status_code == 200, path


@pytest.mark.parametrize("variable", [name for (name,) in VARIABLES])
def test_environment_variables_are_still_named_in_the_source(variable):
    assert any(f'"{variable}"' in path.read_text("utf-8") for path in ROOT.glob("*/knuckle*/**/*.py"))


@pytest.mark.parametrize("group", [name for (name,) in GROUPS])
def test_plug_ins_are_still_found_in_their_group(group, monkeypatch):
    plug_in = EntryPoint("old-plug-in", f"{__name__}:OldPlugIn", group)
    monkeypatch.setattr(registry, "entry_points", lambda group: [plug_in] * (group == plug_in.group))
    game = new_game("old-plug-in", ["Ann"])
    game.play("4")
    assert game.state()["players"][0]["score"] == 4


class OldPlugIn(Rules):
    name, summary, count = "old-plug-in", "Each throw scores.", 1

    def on_throw(self, throw):
        self.player.score += throw.total
