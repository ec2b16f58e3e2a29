"""Ship, Captain and Crew: find a 6, a 5 and a 4, in that order, and the rest is cargo."""

from itertools import takewhile

from knuckle_rules.errors import IllegalMove, listed
from knuckle_rules.games.showdown import FiveDiceShowdown, Hand, Strength
from knuckle_rules.moves import Throw
from knuckle_rules.odds import Figure, Odds
from knuckle_rules.pieces import Value, total

ROLES: dict[Value, str] = {6: "ship", 5: "captain", 4: "crew"}


def _set_aside(hand: Hand) -> Hand:
    return tuple(takewhile(hand.__contains__, ROLES))


def _is_manned(hand: Hand) -> bool:
    return len(_set_aside(hand)) == len(ROLES)


class ShipCaptainCrew(FiveDiceShowdown):
    name = "ship-captain-crew"
    summary = (
        "Five dice and up to three throws. Set aside a 6 (the ship), then a 5 (the captain), then a 4 (the crew). The "
        "other two dice are the cargo, to hold or throw again; without all three you score 0. The highest cargo wins."
    )
    how_to_play = (
        "You have three throws of five dice.",
        "`6 5 4` Set aside a 6 (the ship), a 5 (the captain) and a 4 (the crew), in that order.",
        "`3 6` The other two dice are then your cargo, here 9. Hold it, or throw those two again.",
        "Without all three you score 0. The highest cargo wins, and those tied for it play again.",
    )
    score_label = "Cargo"

    @staticmethod
    def strength(hand: Hand) -> Strength:
        return (total(hand) - total(_set_aside(hand)) if _is_manned(hand) else 0,)

    @staticmethod
    def keeps(hand: Hand) -> list[Hand]:
        return [_set_aside(hand), hand] if _is_manned(hand) else [_set_aside(hand)]

    @staticmethod
    def describe(hand: Hand) -> str:
        if _is_manned(hand):
            return f"a cargo of {ShipCaptainCrew.strength(hand)[0]}"
        return ("no ship", "a ship but no captain", "a ship and captain but no crew")[len(_set_aside(hand))]

    def kept(self) -> tuple[Value, ...]:
        return _set_aside(self.hand)

    def on_throw(self, throw: Throw) -> None:
        if missing := [f"the {ROLES[face]} ({face})" for face in self.kept() if face not in throw.values]:
            raise IllegalMove(f"A throw lists all five dice, and this lacks {listed(missing, 'and')} set aside.")
        super().on_throw(throw)

    def hold_fault(self) -> str | None:
        if self.hand and not _is_manned(self.hand):
            return f"{self.player.name} has {self.describe(self.hand)}, and so no cargo to hold."
        return super().hold_fault()

    def odds(self) -> Odds:
        solved = self.solved()
        manned = solved.turn_worth((solved.scores > 0).astype(float))
        return Odds(
            (
                Figure("crew", "Ship, captain and crew in three throws", float(manned)),
                Figure(
                    "mean_cargo", "Average score of a turn, at best", float(solved.turn_worth(solved.scores)), False
                ),
                Figure("first_player_wins", "The starter wins, of two perfect players", solved.first_player_wins),
            )
        )
