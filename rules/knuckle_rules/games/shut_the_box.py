"""Shut the Box: cover the tiles that the dice add up to, and pay for those left open."""

import re
from collections.abc import Iterator

from knuckle_rules.errors import IllegalMove, SetupError, listed, shown
from knuckle_rules.moves import Decision, Throw
from knuckle_rules.odds import Chances, Figure, Odds
from knuckle_rules.options import Option
from knuckle_rules.pieces import total_chances
from knuckle_rules.players import Player
from knuckle_rules.rules import Rules, best
from knuckle_rules.solvers.box import Cover, Tiles, covers, expected_penalty, shut_chance
from knuckle_rules.views import Advice, Choice, Item, Panel

HIGHEST_TILE = 12  # two dice can cover no higher one


def _read_tiles(text: str) -> Tiles:
    match = re.fullmatch(r"([0-9]{1,2}) *[-\N{EN DASH}] *([0-9]{1,2})", text)
    if not match or not 1 <= int(match[1]) < int(match[2]) <= HIGHEST_TILE:
        raise SetupError(f"tiles cannot be {shown(text)}. Expected a range within 1-12, such as 1-9, 1-12 or 2-12.")
    return frozenset(range(int(match[1]), int(match[2]) + 1))


def _move(cover: Cover) -> str:
    return str(Decision("cover", numbers=cover))


class ShutTheBox(Rules):
    name = "shut-the-box"
    summary = (
        "Throw two dice and cover the open tile equal to the total, or two that add up to it. When you cannot, the "
        "open tiles are added to your penalty. Reach the limit and you are out; the last one left wins."
    )
    options = (
        Option("tiles", "2-12", "The tiles of the box; 1-9 and 1-12 are the common boxes."),
        Option.number("limit", 45, "The penalty that puts a player out."),
        Option.flag("equal-turns", True, "Finish the round; if everyone is then out, its lowest penalty wins."),
    )
    forms = ("cover TILE [TILE]",)
    score_label = "Penalty"
    count = 2

    def on_start(self) -> None:
        self.tiles = _read_tiles(self.settings["tiles"])
        self.fallen: list[Player] = []  # those who went out in this round

    def on_turn(self) -> None:
        self.open = self.tiles
        self.to_cover: int | None = None

    def may_throw(self) -> bool:
        return self.to_cover is None

    def on_throw(self, throw: Throw) -> None:
        if covers(self.open, throw.total):
            self.to_cover = throw.total
            self.say(f"{self.player.name} throws {throw.total}")
        else:
            self.say(f"{self.player.name} throws {throw.total} and cannot cover it")
            self._pay()

    def on_decision(self, decision: Decision) -> None:
        cover = tuple(sorted(decision.numbers))
        if self.to_cover is None:
            raise IllegalMove("There is no throw to cover yet.")
        if shut := [tile for tile in cover if tile not in self.open]:
            raise IllegalMove(f"There is no open tile {shut[0]}.")
        if cover not in covers(self.open, self.to_cover):
            raise IllegalMove(f"The tiles must be different, and add up to {self.to_cover}.")
        self.open, self.to_cover = self.open.difference(cover), None
        self.say(f"{self.player.name} covers {listed(cover, 'and')}")
        if not self.open:
            self.say(f"{self.player.name} shuts the box!")
            self.end_turn()

    def on_skip(self) -> None:
        """A turn that has begun is paid for, or skipping would dodge every penalty."""
        if self.to_cover is None and self.open == self.tiles:
            self.end_turn()
        else:
            self._pay()

    def on_round_end(self) -> None:
        fallen, self.fallen = self.fallen, []
        if not self.active:
            self.finish(best(fallen, lambda player: -player.score) if len(self.players) > 1 else [])
        elif fallen and len(self.active) == 1:
            self.finish(self.active)
        else:
            self.start_round()

    def knock_out(self, player: Player) -> None:
        if self.active == [player]:  # the last one in leaves, so the round's lowest penalty decides
            player.out = True
            self.on_round_end()
        else:
            super().knock_out(player)

    def choices(self) -> Iterator[Choice]:
        for cover in self._covers():
            yield Choice(f"Cover {listed(cover, 'and')}", _move(cover))

    def panels(self) -> Iterator[Panel]:
        tiles = tuple(Item(str(tile), active=tile in self.open) for tile in sorted(self.tiles))
        yield Panel("Open tiles", "tiles", tiles)
        to_cover = [Item("To cover", str(self.to_cover))] if self.to_cover else []
        yield Panel("Game", "facts", (*to_cover, Item("Out at", str(self.settings["limit"]))))

    def advice(self) -> Advice | None:
        penalties = {cover: expected_penalty(self.open.difference(cover)) for cover in self._covers()}
        if not penalties:
            return None
        cover = min(penalties, key=penalties.__getitem__)
        return Advice(
            f"Cover {listed(cover, 'and')}: the turn then costs {penalties[cover]:.1f} on average",
            _move(cover),
            caveat="This plays for the lowest penalty this turn, whatever the limit and the other players' scores.",
        )

    def odds(self) -> Odds:
        figures = (
            Figure("shut", "Shutting the box, playing for that alone", shut_chance(self.tiles)),
            Figure("mean_penalty", "Average penalty of a turn, at best", expected_penalty(self.tiles), False),
        )
        return Odds(figures, (Chances("totals", "Total", total_chances("d6", 2)),))

    def _covers(self) -> list[Cover]:
        return covers(self.open, self.to_cover) if self.to_cover else []

    def _pay(self) -> None:
        player = self.player
        player.score += sum(self.open)
        self.say(f"{player.name} takes {sum(self.open)} and has {player.score}")
        if player.score < self.settings["limit"]:
            self.end_turn()
            return
        self.say(f"{player.name} is out")
        if self.settings["equal-turns"]:
            player.out = True
            self.fallen.append(player)
            self.end_turn()
        else:
            self.knock_out(player)
