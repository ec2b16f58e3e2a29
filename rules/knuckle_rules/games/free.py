"""No game at all, for people who only want their rolls."""

from collections.abc import Iterator

from knuckle_rules.errors import SetupError
from knuckle_rules.moves import Throw
from knuckle_rules.odds import Chances, Odds
from knuckle_rules.options import Option
from knuckle_rules.pieces import face_chances, values_of
from knuckle_rules.rules import Rules
from knuckle_rules.views import Item, Panel


class Free(Rules):
    name = "free"
    summary = "Any number of any pieces. Nothing is scored and it never ends: each throw is shown with its total."
    options = (Option("pieces", "d6", "The kinds for the camera to read, such as d6,pig. Typed throws may mix any."),)
    has_winner = False
    count = None

    def on_start(self) -> None:
        self.kinds = self.settings["pieces"].replace(",", " ").split()
        if not self.kinds:
            raise SetupError("pieces needs at least one kind, such as d6.")
        self.pieces = ",".join(self.kinds)
        self.latest: Item | None = None

    def on_throw(self, throw: Throw) -> None:
        numbers = sum(isinstance(value, int) for value in throw.values)
        self.latest = Item(self.player.name, f"{throw}, total {throw.total}" if numbers > 1 else str(throw))
        self.say(f"{self.player.name} throws {self.latest.value}")
        self.end_turn()

    def panels(self) -> Iterator[Panel]:
        if self.latest:
            yield Panel("Last throw", "text", (self.latest,))

    def odds(self) -> Odds:
        tables = tuple(
            Chances(kind, f"One {kind}", {str(face): chance for face, chance in face_chances(kind).items()})
            for kind in self.kinds
            if values_of(kind)
        )
        unknown = tuple(f"The odds of a {kind} are not known." for kind in self.kinds if not values_of(kind))
        return Odds(tables=tables, notes=unknown)
