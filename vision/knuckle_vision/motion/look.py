"""What the step is told of one moment. There are no pictures in it, so a test can write one down.

Places are complex numbers on the table, in pixels of the first frame, and stay put when the camera moves.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from knuckle_vision.reading import Reading, Status, Value


class Hand(Enum):
    """What a hand is doing to a thing."""

    AWAY = auto()
    NEAR = auto()
    HOLDS = auto()  # it has never been seen out of the hand
    COVERS = auto()  # or has taken it; it can still be read, from the last frame that showed it


class Arrival(Enum):
    """How a piece came to where it rests."""

    TUMBLED = auto()  # it was seen on its way, free of any hand, showing another side
    SLID = auto()  # it was seen on its way, and showed the same side throughout
    SHIFTED = auto()  # and did not even turn, as when the whole picture moves
    SET_DOWN = auto()  # a hand was on the spot
    APPEARED = auto()  # as from under a cup, out of the dark, or at a cut


@dataclass(frozen=True)
class Sighting:
    """Something that may be a piece. It keeps its `id` for as long as it lies still."""

    id: int
    place: complex
    since_s: float  # when it came to lie as it does
    seen_s: float  # when it last showed
    hand: Hand = Hand.AWAY
    likely: bool = True  # the detector rates it enough to wait for it
    in_bank: bool = False
    origin: int | None = None  # the resting thing from which it was followed here without a break


@dataclass(frozen=True)
class Find:
    """A sighting that the reader takes for a piece."""

    id: int
    value: Value
    place: complex
    diameter: float
    arrival: Arrival
    origin: int | None = None
    certain: bool = True  # it is surely a piece
    familiar: bool = True  # it has the size and colour of the pieces that are thrown here


@dataclass(frozen=True)
class Scene:
    """What the reader makes of some sightings."""

    pieces: tuple[Find, ...]
    reading: Reading  # with the same pieces, in the same order

    @property
    def sure(self) -> bool:
        return self.reading.status is Status.OK


@dataclass(frozen=True)
class Look:
    """`read` is the only way to the classifiers, which are too slow to ask about every frame."""

    time_s: float
    sightings: tuple[Sighting, ...]
    read: Callable[[frozenset[int]], Scene]
    changed_s: float  # when the picture last changed
    count: int | None = None  # how many pieces a throw should have
    hand_at: Callable[[complex], bool] = lambda _: False
    panning: bool = False  # the camera is seen to move quickly
    repeated: bool = False  # the frame is an exact copy of the one at `changed_s`
    rocks: bool = False  # the pieces are of a kind that rocks before it settles
    last: bool = False  # no frame follows
