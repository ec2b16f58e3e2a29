"""The faces that were counted, and the throws that were not."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from knuckle_rules.errors import SetupError, listed, shown, suggestion
from knuckle_rules.moves import Throw
from knuckle_rules.pieces import VALUES


class Omission(StrEnum):
    """Why something was left out. KEPT and OTHER_KIND count pieces, ERROR files, and the others throws."""

    UNSURE = "unsure"
    CONTACT = "contact"  # pigs that prop each other up; the published shares leave them out too
    RETHROW = "rethrow"  # it lists kept pieces, which would be counted twice
    NOT_SCORED = "not-scored"
    KEPT = "kept"
    OTHER_KIND = "other-kind"
    ERROR = "error"


def known_kind(name: str) -> str:
    kind = name.strip().casefold()
    if "," in kind:
        raise SetupError(f"Bias is tested for one kind of piece at a time, and {shown(name)} names several.")
    if kind not in VALUES:
        near = suggestion(kind, VALUES)
        raise SetupError(f"No shares are known for the kind {shown(name)}.{near} Expected {listed(VALUES)}.")
    return kind


@dataclass
class Tally:
    """Faces are kept as they are typed."""

    kind: str
    throws: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    left_out: Counter[Omission] = field(default_factory=Counter)
    guesses: Counter[str] = field(default_factory=Counter)  # the best guesses of the unsure throws
    may_repeat: bool = False  # the throws look like those of a game that keeps pieces

    @property
    def faces(self) -> list[str]:
        return [str(value) for value in VALUES[self.kind]]

    def add(self, values: Iterable[object], *, unsure: bool = False, in_contact: bool = False) -> None:
        faces = [str(value) for value in values]
        if unsure:
            self.left_out[Omission.UNSURE] += 1
            self.guesses.update(() if in_contact else faces)
        elif in_contact:
            self.left_out[Omission.CONTACT] += 1
        elif faces:
            self.throws += 1
            self.counts.update(faces)

    def add_throw(self, throw: Throw, *, unsure: bool = False) -> None:
        self.add(throw.values, unsure=unsure, in_contact=throw.contact is not None)
