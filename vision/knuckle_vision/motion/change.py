"""Was that a throw? It is decided by what happened since the rest before, not by how different the two look."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from knuckle_vision.motion.look import Arrival, Find, Scene
from knuckle_vision.motion.memory import ROLLED, Known, Memory, Pairs, in_place, moved_as_one, paired, same_face, slid
from knuckle_vision.reading import Reason

SETTLING_S = 2.5  # until then, pieces that move on with no hand near are still the same throw
FROZEN_FOR_S = 1.2  # pieces that move on sooner than this, from a picture that never changed, had not stopped
JOLT_S = 0.45  # pieces that are back at rest sooner than this were not picked up and thrown
REARRANGED_FROM = 3  # pieces; fewer can land by chance much as they lay to one another


class Kind(Enum):
    THROW = auto()
    AMENDMENT = auto()  # a better look at the last throw
    BANKING = auto()  # a piece was set down in the bank zone


Judgement = tuple[Kind | None, Reason | None]
NOTHING: Judgement = None, None
THROWN: Judgement = Kind.THROW, None
AMENDED: Judgement = Kind.AMENDMENT, None
PERHAPS_MOVED: Judgement = Kind.THROW, Reason.MOVED
PERHAPS_PLACED: Judgement = Kind.THROW, Reason.PLACED


@dataclass(frozen=True)
class Change:
    """How a rest differs from the last throw."""

    new: Sequence[Find]  # the pieces that did not lie there then
    missing: Sequence[Known]  # and those that no longer do
    stopped_s: float

    @cached_property
    def arrivals(self) -> set[Arrival]:
        return {piece.arrival for piece in self.new}

    @property
    def tumbled(self) -> bool:
        return Arrival.TUMBLED in self.arrivals

    @property
    def rolled_in(self) -> bool:
        """Whether a piece tumbled, or slid in from nowhere that one lay."""
        return self.tumbled or any(piece.arrival is Arrival.SLID and piece.origin is None for piece in self.new)

    @cached_property
    def in_formation(self) -> bool:
        return moved_as_one(self.new, self.missing)

    def unexplained(self, fits: Callable[[Find, Find], bool]) -> list[Find]:
        """The new pieces that are left when each has been paired with a missing one that it fits."""
        pairs = paired(self.new, self.missing, fits)
        return [piece for piece in self.new if piece not in pairs]


def judged(memory: Memory | None, scene: Scene, pairs: Pairs, stopped_s: float, count: int | None) -> Judgement:
    """`pairs` are the scene's pieces that lie as they did in the last throw."""
    missing = [old for old in memory.pieces if old not in pairs.values()] if memory else []
    change = Change([piece for piece in scene.pieces if piece not in pairs], missing, stopped_s)
    if memory is not None and not change.new:
        return AMENDED if memory.reported and not missing and scene.sure and not memory.sure else NOTHING
    if not change.tumbled and not any(piece.certain for piece in change.new):
        return NOTHING
    if memory is not None and (judgement := _explained(memory, change, count)):
        return judgement
    if change.arrivals == {Arrival.SET_DOWN}:
        count = count or 0  # most of a throw at once may be a whole one, of which a piece was not found
        return NOTHING if len(scene.pieces) < count and len(change.new) * 2 <= count else PERHAPS_PLACED
    return THROWN


def _explained(memory: Memory, change: Change, count: int | None) -> Judgement | None:
    """What the last throw's own pieces make of the change, if they could account for it."""
    other_faces = change.unexplained(same_face)
    if not other_faces:
        return _same_faces(memory, change)
    if not change.rolled_in and len(change.new) - len(other_faces) == len(change.missing):  # all its faces still show
        if change.missing:
            if not memory.away:  # they moved with the camera, which now sees more
                return _uncovered(memory, other_faces)
        elif len(other_faces) != count:
            return _uncovered(memory, other_faces)
        elif memory.full and memory.reported:  # a second set, or a domino's halves
            return PERHAPS_MOVED
    if _settled_late(memory, change):
        return AMENDED
    stayed_there = not change.unexplained(lambda one, old: in_place(one, old) or slid(one, old))
    if stayed_there and not (change.tumbled or memory.away or Arrival.SET_DOWN in change.arrivals):
        return PERHAPS_MOVED if memory.sure or not memory.reported else AMENDED  # it fell over, or was misread
    return None


def _uncovered(memory: Memory, new: Sequence[Find]) -> Judgement:
    """All of the last throw still lies there, and more pieces show that nobody threw."""
    if memory.full:
        return NOTHING
    placed = any(not one.familiar or (one.arrival is Arrival.SET_DOWN and not memory.hand_at(one.place)) for one in new)
    if not memory.reported:
        return PERHAPS_PLACED if placed else PERHAPS_MOVED
    return Kind.AMENDMENT, Reason.PLACED if placed else None


def _settled_late(memory: Memory, change: Change) -> bool:
    """Whether the last throw was not over when it was read: a pig fell, a die came late, or the stream had stalled."""
    if change.stopped_s - memory.time_s > SETTLING_S or memory.touched or memory.away or not memory.reported:
        return False
    lying = [old for old in memory.pieces if old not in change.missing]
    on_the_spot = not change.unexplained(lambda one, old: abs(one.place - old.place) < old.diameter * 0.7)
    partly = any(old.idle is None for old in lying) and bool(change.missing or not memory.full)
    soon = (memory.handled_s or change.stopped_s) - memory.time_s < FROZEN_FOR_S
    return partly or on_the_spot or (soon and (memory.frozen or not memory.sure))


def _same_faces(memory: Memory, change: Change) -> Judgement:
    """Pieces of the last throw have gone from their places, and their faces show in others."""
    few = len(change.new) < REARRANGED_FROM
    quick = not memory.touched and change.stopped_s - (memory.handled_s or change.stopped_s) < JOLT_S
    if quick and (few or change.in_formation):
        return NOTHING
    came_back = memory.away and not memory.panned and (change.arrivals & ROLLED or (memory.touched and few))
    if change.in_formation and not came_back:  # the camera moved
        return PERHAPS_MOVED if change.arrivals == {Arrival.TUMBLED} else NOTHING
    if change.tumbled and _settled_late(memory, change):
        return AMENDED
    if Arrival.SET_DOWN in change.arrivals and not change.tumbled:
        return _set_down_again(memory, change)
    return _back_again(memory, change) if memory.away else _never_left(memory, change)


def _set_down_again(memory: Memory, change: Change) -> Judgement:
    all_left = memory.away and all(old.taken_in is not None for old in memory.pieces)
    if not all_left or len(change.new) == 1:
        return NOTHING
    return THROWN if len(change.new) == len(memory.pieces) and len(change.arrivals) > 1 else PERHAPS_PLACED


def _back_again(memory: Memory, change: Change) -> Judgement:
    rolled = change.arrivals & ROLLED
    if memory.touched:  # a hand took them, and did not bring them back
        return THROWN if rolled or len(change.new) == len(memory.pieces) else PERHAPS_MOVED
    if memory.panned and len(change.missing) == len(memory.pieces):
        return PERHAPS_MOVED if change.tumbled else NOTHING
    return THROWN if rolled or len(change.new) > 1 else PERHAPS_MOVED


def _never_left(memory: Memory, change: Change) -> Judgement:
    new, values = change.new, {old.find.id: old.find.value for old in change.missing}
    followed_here = all(one.origin is not None and values.get(one.origin) == one.value for one in new)
    if change.tumbled:  # one that shows its old face may only have seemed to, as it slid and turned
        return PERHAPS_MOVED if followed_here and len(new) == 1 else THROWN
    if followed_here or Arrival.APPEARED not in change.arrivals:
        return PERHAPS_MOVED if len(new) >= REARRANGED_FROM and not memory.touched else NOTHING
    if memory.touched and len(new) == 1 < len(memory.pieces):  # it went with the fingers that pushed it
        return NOTHING
    return THROWN if memory.touched and len(new) > 1 and change.arrivals == {Arrival.APPEARED} else PERHAPS_MOVED
