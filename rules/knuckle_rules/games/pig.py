"""Pig with dice: Scarne's one- and two-dice games, and two presets."""

from typing import ClassVar

from knuckle_rules.games.pig_family import PigFamily, Worth, family_options
from knuckle_rules.moves import Throw


class Pig(PigFamily):
    name = "pig"
    summary = (
        "Throw one die as often as you dare, adding up the faces, and hold to bank them. A 1 loses the turn's points. "
        "Scarne's rules: a roll-off for who starts, 20 in one turn to get in, and equal turns on the way to 100."
    )
    how_to_play: ClassVar[tuple[str, ...]] = (
        "Throw as often as you dare. Each throw adds to your points for this turn.",
        "`5` A 2 to 6 adds its face.",
        "`1` A 1 loses the turn's points, and ends your turn.",
        "Tap Hold to bank the turn's points and pass on. Only banked points count.",
        "A roll-off decides who starts, and your first hold needs the entry's points.",
        "The first to bank the target wins. With equal turns, the round is finished first, and the highest score wins.",
    )
    options = family_options(scarne=True)

    def worth(self, throw: Throw) -> Worth:
        return Worth("Pig") if throw.total == 1 else Worth(f"A {throw.total}", throw.total)


class SimplePig(Pig):
    name = "simple-pig"
    summary = (
        "Throw one die as often as you dare, adding up the faces, and hold to bank them. A 1 loses the turn's points. "
        "The first to bank 100 wins."
    )
    how_to_play = (
        "Throw as often as you dare. Each throw adds to your points for this turn.",
        "`5` A 2 to 6 adds its face.",
        "`1` A 1 loses the turn's points, and ends your turn.",
        "Tap Hold to bank the turn's points and pass on. Only banked points count.",
        "The first to bank the target wins.",
    )
    options = family_options(scarne=False)


class PigRounds(Pig):
    name = "pig-rounds"
    summary = "Simple Pig with no target: the highest score after ten rounds wins."
    how_to_play = (
        "Throw as often as you dare. Each throw adds to your points for this turn.",
        "`5` A 2 to 6 adds its face.",
        "`1` A 1 loses the turn's points, and ends your turn.",
        "Tap Hold to bank the turn's points and pass on. Only banked points count.",
        "The highest score after the last round wins.",
    )
    options = family_options(scarne=False, rounds=10)


class TwoDicePig(PigFamily):
    name = "two-dice-pig"
    summary = (
        "Pig with two dice, under Scarne's rules. Add the sum, and a double counts twice. "
        "One 1 loses the turn's points; two 1s also lose the whole score."
    )
    how_to_play = (
        "Throw as often as you dare. Each throw adds to your points for this turn.",
        "`3 5` Two faces add their sum, here 8.",
        "`4 4` A double counts twice, here 16.",
        "`1 6` One 1 loses the turn's points, and ends your turn.",
        "`1 1` Two 1s lose your whole score as well.",
        "Tap Hold to bank the turn's points and pass on. Only banked points count.",
        "A roll-off decides who starts, and your first hold needs the entry's points.",
        "The first to bank the target wins. With equal turns, the round is finished first, and the highest score wins.",
    )
    options = family_options(scarne=True)
    count = 2

    def worth(self, throw: Throw) -> Worth:
        first, second = throw.values
        if first == second == 1:
            return Worth("Snake eyes", wipes_score=True)
        if 1 in throw.values:
            return Worth("Pig")
        if first == second:
            return Worth(f"Double {first}, {2 * throw.total}", 2 * throw.total)
        return Worth(f"{first} and {second}, {throw.total}", throw.total)
