"""The one step from a look to a throw. It is pure: `step(state, look)` gives the next state, and any verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from knuckle_vision.motion.change import Kind, judged
from knuckle_vision.motion.look import Arrival, Find, Hand, Look, Scene, Sighting
from knuckle_vision.motion.memory import (
    ROLLED,
    Known,
    Memory,
    Pairs,
    followed,
    in_place,
    paired,
    same_face,
    slid,
    stayed,
    taken,
    undisturbed,
)
from knuckle_vision.motion.rest import PATIENCE_S, REST_S, rested, scene_at_rest
from knuckle_vision.reading import Reason, Value

LONGEST_KEEP = 2  # throws; no game keeps a die through more, so what nobody threw and lies longer is scenery


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    scene: Scene
    doubt: Reason | None = None
    kept: tuple[bool | None, ...] = ()  # for each piece
    taken: tuple[tuple[Value, ...], ...] = ()


@dataclass(frozen=True)
class State:
    live: bool = False  # then pieces that lie there from the start are no throw
    started_s: float | None = None
    seen: frozenset[int] = frozenset()  # the sightings that some rest has accounted for
    banked: tuple[Find, ...] = ()  # what a hand has left in the bank zone
    memory: Memory | None = None

    @property
    def known(self) -> tuple[Known, ...]:
        return self.memory.pieces if self.memory else ()


def step(state: State, look: Look) -> tuple[State, Verdict | None]:
    fresh = [one for one in look.sightings if one.id not in state.seen]
    state = _noted(state, look, fresh)
    if state.memory and _worth_another_look(state.memory, look):
        state = replace(state, memory=replace(state.memory, looked_again=True))
        return _at_rest(state, look, look.read(frozenset(one.find.id for one in state.known)), look.time_s)
    if not fresh:
        return state, None
    for sighting in rested(look, fresh):
        if sighting.in_bank and (banking := _banking(state, look, sighting, fresh)):
            return banking
    known, banked = {one.find.id for one in state.known}, {piece.id for piece in state.banked}
    opening = all(one.since_s - (state.started_s or 0) < REST_S for one in fresh)  # no more pieces are on their way
    scene = scene_at_rest(replace(look, count=None) if opening else look, fresh, known, banked)
    if scene is None:
        return state, None
    lying = {one.id: one.since_s for one in rested(look, fresh)}
    state = replace(state, seen=state.seen.union(lying))
    stops_s = [lying[piece.id] for piece in scene.pieces if piece.id in lying]
    return _at_rest(state, look, scene, max(stops_s)) if stops_s else (state, None)


def _noted(state: State, look: Look, fresh: Sequence[Sighting]) -> State:
    """What changes at every look, rest or not."""
    present = {one.id for one in look.sightings}
    unaccounted = [one for one in fresh if one.likely]
    in_sight = [one for one in unaccounted if one.hand is not Hand.COVERS]
    return replace(
        state,
        started_s=look.time_s if state.started_s is None else state.started_s,
        seen=state.seen & present,
        banked=tuple(piece for piece in state.banked if piece.id in present or unaccounted),
        memory=state.memory and followed(state.memory, look, in_sight),
    )


def _worth_another_look(memory: Memory, look: Look) -> bool:
    """An unsure throw gets one, if its picture has changed. With more, a misreading would sooner or later be sure."""
    if memory.sure or memory.looked_again or look.changed_s < memory.time_s + PATIENCE_S:
        return False
    return {one.find.id for one in memory.pieces} <= {one.id for one in look.sightings if one.hand is Hand.AWAY}


def _banking(
    state: State, look: Look, sighting: Sighting, fresh: Sequence[Sighting]
) -> tuple[State, Verdict | None] | None:
    """None unless a hand has put this piece in the bank zone. One that rolls in, or with others, is thrown."""
    scene = look.read(frozenset([sighting.id]))
    if not scene.pieces:
        return None
    piece = scene.pieces[0]
    others = tuple(old for old in state.banked if not in_place(piece, old))
    again = len(others) < len(state.banked)
    lay_there = any(stayed(piece, old.find) for old in state.known) and not (state.memory and state.memory.away)
    arrivals = {one.arrival for one in look.read(frozenset(one.id for one in fresh)).pieces}
    if not again and (piece.arrival is not Arrival.SET_DOWN or arrivals & ROLLED or lay_there):
        return None
    state = replace(state, seen=state.seen | {piece.id}, banked=(*others, piece))
    return state, None if again else Verdict(Kind.BANKING, scene)


def _at_rest(state: State, look: Look, scene: Scene, stopped_s: float) -> tuple[State, Verdict | None]:
    memory, pairs = state.memory, paired(scene.pieces, state.known, stayed)
    kind, doubt = judged(memory, scene, pairs, stopped_s, look.count)
    if kind is None:
        return replace(state, memory=memory and _moved(memory, scene, pairs)), None

    opening = stopped_s - (state.started_s or 0) < REST_S
    if kind is Kind.AMENDMENT and memory is not None:
        pieces = tuple(replace(pairs[one], find=one) if one in pairs else _new(one, memory) for one in scene.pieces)
        gone, doubt = memory.taken, doubt or memory.doubt
    else:
        if scenery := _scenery(scene, pairs, look.count):
            scene = look.read(frozenset(piece.id for piece in scene.pieces) - scenery)
        lay_on = undisturbed if memory and memory.touched and memory.away else stayed
        pairs = paired(scene.pieces, state.known, lambda new, old: lay_on(new, old) or _pushed(new, old))
        pieces = tuple(
            _kept(one, pairs[one], memory) if one in pairs else _new(one, memory, opening or doubt is Reason.PLACED)
            for one in scene.pieces
        )
        left = [old for old in state.known if old not in pairs.values() and old.find.id not in scenery]
        gone = taken(left) if memory and memory.reported else ()
    full, frozen = len(scene.pieces) == look.count, look.changed_s <= stopped_s and not opening
    reported = not (state.live and opening)
    memory = Memory(pieces, stopped_s, scene.sure, doubt, gone, full, frozen, reported, look.hand_at)
    verdict = Verdict(kind, scene, doubt, tuple(one.kept for one in pieces), gone)
    return replace(state, memory=memory), verdict if reported else None


def _pushed(new: Find, old: Find) -> bool:
    """Whether a kept piece was knocked aside by the thrown ones."""
    return new.value == old.value and (slid(new, old) or (in_place(new, old) and new.origin == old.id))


def _scenery(scene: Scene, pairs: Pairs, count: int | None) -> frozenset[int]:
    """The pieces that were left lying, if this throw is whole without them."""
    idle = {piece: old.idle for piece, old in pairs.items() if old.idle is not None}
    if count is not None:
        spare = next((some for some in (idle, pairs) if len(scene.pieces) - len(some) == count), ())
        return frozenset(piece.id for piece in spare)
    return frozenset(piece.id for piece, throws in idle.items() if throws >= LONGEST_KEEP or not piece.familiar)


def _new(piece: Find, before: Memory | None, unthrown: bool = False) -> Known:
    return Known(piece, False if before and before.reported else None, 0 if unthrown else None)


def _kept(piece: Find, old: Known, before: Memory | None) -> Known:
    return Known(piece, True if before and before.reported else None, None if old.idle is None else old.idle + 1)


def _moved(memory: Memory, scene: Scene, pairs: Pairs) -> Memory:
    """The memory with its pieces where they now lie."""
    new = [piece for piece in scene.pieces if piece not in pairs]
    missing = [old for old in memory.pieces if old not in pairs.values()]
    now = {old: piece for piece, old in {**pairs, **paired(new, missing, same_face)}.items()}
    pieces = tuple(
        replace(old, find=replace(now[old], value=old.find.value), taken_in=None) if old in now else old
        for old in memory.pieces
    )
    return replace(memory, pieces=pieces, away=memory.away and len(now) < len(pieces), panned=False)
