"""The last throw, what has happened to it since, and which of its pieces a later rest shows again."""

import cmath
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, permutations

from knuckle_vision.motion.look import Arrival, Find, Hand, Look, Sighting
from knuckle_vision.reading import Reason, Value

ROLLED = {Arrival.TUMBLED, Arrival.SLID}  # what a moving camera does not do
SAME_PLACE, UNMOVED = 0.4, 0.12  # of a diameter
PICK_UP_GAP_S = 0.5  # between two visits of the hand
CAMERA_TURN, CAMERA_ZOOM = 0.6, 1.6  # the most that an unnoticed move of the camera does, in radians and as a ratio


@dataclass(frozen=True)
class Known:
    """A piece of the last throw, where it was last seen."""

    find: Find
    kept: bool | None = None
    idle: int | None = None  # for one that nobody was seen to throw, how many throws it has lain through
    taken_in: int | None = None  # the pick-up in which it left its place


@dataclass(frozen=True)
class Memory:
    pieces: tuple[Known, ...]
    time_s: float
    sure: bool
    doubt: Reason | None  # that it was thrown at all
    taken: tuple[tuple[Value, ...], ...]  # as its reading has it
    full: bool  # it had as many pieces as were expected
    frozen: bool  # its picture had not changed at all since the pieces stopped
    reported: bool
    hand_at: Callable[[complex], bool]  # at the time
    pick_ups: int = 0
    handled_s: float | None = None  # when a piece was last under a hand, or left
    touched: bool = False
    away: bool = False  # a piece has been nowhere in sight
    panned: bool = False  # before that, with no hand near, the camera or a piece was seen to glide off
    looked_again: bool = False


def followed(memory: Memory, look: Look, fresh: Sequence[Sighting]) -> Memory:
    """The memory with what this look shows of its pieces."""
    sightings = {one.id: one for one in look.sightings}
    touched = any(sightings[k.find.id].hand is not Hand.AWAY for k in memory.pieces if k.find.id in sightings)
    absent = [known for known in memory.pieces if known.find.id not in sightings]
    if touched or any(known.taken_in is None for known in absent):
        again = memory.handled_s is None or look.time_s - memory.handled_s > PICK_UP_GAP_S
        memory = replace(memory, pick_ups=memory.pick_ups + again, handled_s=look.time_s)
    elif not absent and look.time_s - (memory.handled_s or 0) > PICK_UP_GAP_S:  # the hand only passed by
        memory = replace(memory, touched=False)
    pieces = tuple(_followed(known, look, memory.pick_ups) for known in memory.pieces)
    glides = any(look.panning or old.find.id in {one.origin for one in fresh} for old in absent)
    return replace(
        memory,
        pieces=pieces,
        touched=memory.touched or touched,
        away=memory.away or (bool(absent) and not fresh),
        panned=memory.panned or (glides and not (memory.away or memory.touched)),
    )


def _followed(known: Known, look: Look, pick_up: int) -> Known:
    sighting = next((one for one in look.sightings if one.id == known.find.id), None)
    if sighting is None:
        return replace(known, taken_in=pick_up) if known.taken_in is None else known
    return (
        known if sighting.place == known.find.place else replace(known, find=replace(known.find, place=sighting.place))
    )


def taken(pieces: Sequence[Known]) -> tuple[tuple[Value, ...], ...]:
    """Their values, by the pick-up in which they left. Those still under the hand left last."""
    in_order = sorted(pieces, key=lambda known: (known.taken_in is None, known.taken_in or 0))
    return tuple(tuple(k.find.value for k in group) for _, group in groupby(in_order, lambda known: known.taken_in))


Pairs = Mapping[Find, Known]


def paired(pieces: Sequence[Find], known: Sequence[Known], fits: Callable[[Find, Find], bool]) -> dict[Find, Known]:
    """Each piece with a known one that it fits: by identity if that is known, and else the nearest first."""
    pairs: dict[Find, Known] = {}
    fitting = ((new, old) for new in pieces for old in known if fits(new, old.find))
    for new, old in sorted(fitting, key=lambda pair: _distance(pair[0], pair[1].find)):
        if new not in pairs and old not in pairs.values():
            pairs[new] = old
    return pairs


def _distance(new: Find, old: Find) -> tuple[bool, float]:
    return old.id not in (new.id, new.origin), abs(new.place - old.place)


def in_place(new: Find, old: Find) -> bool:
    return abs(new.place - old.place) < SAME_PLACE * old.diameter


def same_face(new: Find, old: Find) -> bool:
    return new.value == old.value


def slid(new: Find, old: Find) -> bool:
    return new.origin == old.id and new.arrival in (Arrival.SLID, Arrival.SHIFTED)


def stayed(new: Find, old: Find) -> bool:
    return new.id == old.id or (in_place(new, old) and new.value == old.value and new.arrival not in ROLLED)


def undisturbed(new: Find, old: Find) -> bool:
    """Stricter than `stayed`, for when a hand has taken pieces: a thrown one may land by chance where its like lay."""
    return new.id == old.id or (stayed(new, old) and abs(new.place - old.place) < UNMOVED * old.diameter)


def moved_as_one(pieces: Sequence[Find], known: Sequence[Known]) -> bool:
    """Whether one shift, turn and zoom of the camera puts several known pieces where these lie."""
    if len(pieces) < 2:
        return False
    first = pieces[0]
    second = max(pieces, key=lambda piece: abs(piece.place - first.place))
    for one, other in permutations([old.find for old in known], 2):
        if (one.value, other.value) != (first.value, second.value) or one.place == other.place:
            continue
        turn = (second.place - first.place) / (other.place - one.place)
        if abs(cmath.phase(turn)) < CAMERA_TURN and 1 / CAMERA_ZOOM < abs(turn) < CAMERA_ZOOM:
            back = [replace(piece, place=one.place + (piece.place - first.place) / turn) for piece in pieces]
            if len(paired(back, known, lambda new, old: in_place(new, old) and new.value == old.value)) == len(pieces):
                return True
    return False
