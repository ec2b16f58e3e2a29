"""Scoring at a prompt, where a mistake is explained and asked again."""

from contextlib import suppress
from typing import TextIO

from knuckle.console.game_text import advice_text, narration, panel_text, score_line
from knuckle_rules import Game, RulesError
from knuckle_rules.errors import listed
from knuckle_rules.notation import EDIT_FORMS, TABLE_FORMS
from knuckle_rules.textfile import is_blank


def _read_line(keyboard: TextIO) -> str:
    try:
        return keyboard.readline()
    except UnicodeDecodeError:  # a terminal can leave half a letter behind after a backspace
        return "\N{REPLACEMENT CHARACTER}"


class Prompt:
    def __init__(self, game: Game, screen: TextIO, *, always_advise: bool = False) -> None:
        self._game = game
        self._screen = screen
        self._always_advise = always_advise
        self._commands = {
            "advice": lambda: advice_text(game),
            "history": self._history,
            "score": self._score,
            "help": self._help,
            "?": self._help,
        }

    def run(self, keyboard: TextIO) -> None:
        """Ask for moves until `quit`, Ctrl-D or Ctrl-C. A finished game stays open, so that it can be put right."""
        self._show("Type a move, or help.")
        with suppress(KeyboardInterrupt):
            while True:
                question = "undo, or Enter to finish" if self._game.over else self._game.expects().prompt
                print(f"{question}> ", end="", file=self._screen, flush=True)
                line = _read_line(keyboard)
                if not line or line.strip().casefold() in ("quit", "exit") or (self._game.over and is_blank(line)):
                    break
                if not is_blank(line):
                    self._answer(line.strip())
        self._show("")

    def _answer(self, line: str) -> None:
        if command := self._commands.get(line.casefold()):
            self._show(command())
            return
        before = self._game.expects().player
        try:
            self._show(narration(self._game.play(line)))
        except RulesError as error:
            self._show(str(error))
            return
        expected = self._game.expects()
        if expected.player != before:
            self._show(f"      {score_line(self._game.state())}")
        if self._always_advise and expected.choices and self._game.advice():
            self._show(f"      {advice_text(self._game)}")

    def _score(self) -> str:
        return "\n".join([score_line(self._game.state()), *map(panel_text, self._game.panels())])

    def _history(self) -> str:
        rows = (
            f"{move.number:>4}  {move.move}  # {f'illegal: {move.illegal}' if move.illegal else '; '.join(move.lines)}"
            for move in self._game.history
        )
        return "\n".join(rows) or "Nothing has been played yet."

    def _help(self) -> str:
        expected = self._game.expects()
        faces = " ".join(map(str, expected.values))
        throw = f"{listed(expected.counts)} of: {faces}" if expected.counts else "every piece as it lies, such as: 3 4"
        rows = {
            "A throw": throw + "; or touching, piggyback" * (expected.pieces == "pig"),
            "Decisions": ", ".join(self._game.forms),
            "Players": ", ".join(TABLE_FORMS),
            "Mistakes": ", ".join(EDIT_FORMS.values()),
            "Ask": "advice, history, score, quit",
        }
        return "\n".join(f"{title:<10} {text}" for title, text in rows.items() if text)

    def _show(self, text: str) -> None:
        print(text, file=self._screen)
