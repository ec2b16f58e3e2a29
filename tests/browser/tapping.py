"""Two phones that tap at random on bad Wi-Fi, and the game that their acknowledged taps should have made."""

import random
import time
from collections import Counter
from pathlib import Path

from playwright.sync_api import expect

from knuckle_rules import new_game
from tests.browser.chromium import SMALL_AND_LARGE
from tests.browser.scenes import caught_up
from tests.table.support import PATIENCE_S, state

GAME, PLAYERS, OPTIONS = "simple-pig", ["Ann", "Bob"], {"target": 20}
CHECK_EVERY = 20  # taps
DOUBLE_TAPS = 0.3

# How much each control is favoured, by the start of its name. A pad's face is named by its number.
WEIGHTS = {"Enter throw": 8, "Hold": 4, "Rematch": 8, "Doesn't count": 1, "This was": 1, "Misread": 1, "Undo": 1.5}
WEIGHTS |= {"Redo": 4, "Close": 1, "Play on": 8} | dict.fromkeys("123456", 1)

IN_REACH = """() => [...document.querySelectorAll("button:enabled:not(.move, [data-resting])")].flatMap((control) => {
  const box = control.getBoundingClientRect(), [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  return control.contains(document.elementFromPoint(x, y)) ? [[control.ariaLabel ?? control.textContent, x, y]] : [];
})"""


class Phone:
    def __init__(self, context, url, seed):
        context.set_default_timeout(1000 * PATIENCE_S)
        context.add_init_script(f"window.SEED = {seed}; {Path(__file__).with_name('bad_wifi.js').read_text()}")
        self.page = context.new_page()
        self._input = context.new_cdp_session(self.page)
        self.page.goto(url)

    def tap(self, x, y, gaps_s=(0,)):
        """Each press bears its own time, so a busy computer cannot stretch a double tap into two."""
        start_s = time.time()
        for gap_s in gaps_s:
            time.sleep(max(0, start_s + gap_s - time.time()))
            for kind in "mousePressed", "mouseReleased":
                press = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1, "timestamp": start_s + gap_s}
                self._input.send("Input.dispatchMouseEvent", press)

    def tap_any(self, chance):
        """Gives how many presses it made, which is none if every control is new."""
        offered = [
            (weight, x, y)
            for name, x, y in self.page.evaluate(IN_REACH)
            for start, weight in WEIGHTS.items()
            if name.startswith(start)
        ]
        if not offered:
            return 0
        [(_, x, y)] = chance.choices(offered, [weight for weight, _, _ in offered])
        gaps_s = (0, chance.uniform(0.06, 0.3)) if chance.random() < DOUBLE_TAPS else (0,)
        before = self.page.evaluate("Object.keys(changes).length")
        self.tap(x, y, gaps_s)
        assert self.page.evaluate("Object.keys(changes).length") - before <= 1, "a double tap made two changes"
        return len(gaps_s)

    def answered(self):
        """The changes since the last call, once the table has answered them all."""
        expect(self.page.locator("body[data-sending]")).to_have_count(0, timeout=1000 * PATIENCE_S)
        return self.page.evaluate("() => { const all = Object.values(changes); window.changes = {}; return all; }")


class Meant:
    """The game as the players meant it, kept apart from the table: lines of notation, with a past and a future."""

    def __init__(self):
        self._past, self._lines, self._future = [], [], []

    @property
    def game(self):
        game = new_game(GAME, PLAYERS, **OPTIONS)
        for line in self._lines:
            game.play(line)
        return game

    def make(self, change):
        saw, move = change["saw"], change["body"].get("move", "")
        match change["url"].removeprefix("/api/page/").split("/"):
            case ["undo"]:
                self._future.append(self._lines)
                self._lines = self._past.pop()
            case ["redo"]:
                self._past.append(self._lines)
                self._lines = self._future.pop()
            case ["rematch"]:
                self._become([])
            case ["move"]:
                assert self.game.expects().player == saw["player"], f"{change} went to another player"
                self._become([*self._lines, move])
            case ["moves", _, verb]:
                assert self.game.moves[saw["number"] - 1] == saw["move"], f"{change} went to another move"
                self._become([*self._lines, f"{verb} {saw['number']} {move}"])
            case other:
                assert other == ["pause"], change

    def _become(self, lines):
        self._past.append(self._lines)
        self._lines, self._future = lines, []


def tap_at_random(browser, table, url, taps, seed):
    """Fails as soon as the table or a phone differs from the acknowledged taps. Gives a count of what happened."""
    chance, meant, counts = random.Random(seed), Meant(), Counter()
    table.start(GAME, PLAYERS, OPTIONS)
    settings = SMALL_AND_LARGE["small"] | {"reduced_motion": "reduce"}
    with browser.new_context(**settings) as one, browser.new_context(**settings) as other:
        phones = [Phone(context, url, chance.randrange(1, 2**30)) for context in (one, other)]
        while counts["taps"] < taps:
            until = min(taps, counts["taps"] + CHECK_EVERY)
            while counts["taps"] < until:
                presses = chance.choice(phones).tap_any(chance)
                counts.update({"taps": presses > 0, "double taps": presses > 1})
                time.sleep(0.15)
            changes = [change for phone in phones for change in phone.answered()]
            made = sorted((change for change in changes if change["status"] == 200), key=lambda one: one["revision"])
            for change in made:
                meant.make(change)
            counts.update({"refused": len(changes) - len(made), "made": len(made)})
            counts.update(change["url"].rpartition("/")[2] for change in made)
            game = meant.game
            assert (state(table)["moves"], state(table)["players"]) == (game.moves, game.state()["players"])
            for phone in phones:
                caught_up(table, phone.page)
                expect(phone.page.locator(".score")).to_have_text(
                    [str(one["score"]) for one in state(table)["players"]]
                )
        counts["requests or answers lost"] = sum(phone.page.evaluate("lost") for phone in phones)
    return counts
