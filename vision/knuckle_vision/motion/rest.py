"""When the table is at rest, and what lies on it then."""

from collections.abc import Collection, Sequence

from knuckle_vision.motion.look import Hand, Look, Scene, Sighting

REST_S = 0.19  # longer than a repeated frame at 10 fps, and shorter than the wait for a quick hand
ROCKING_REST_S = 0.29  # longer than a rocking pig hangs at the end of a swing
LAST_REST_S = 0.09  # enough when the video ends there
FROZEN_S = 0.55  # how long to distrust a picture that may be a stalled stream
PATIENCE_S = 1.2  # how long to wait for something that keeps moving, or for a piece that is missing
HAND_PATIENCE_S = 2.4  # and for a hand to leave pieces that are hard to read


def rested(look: Look, sightings: Sequence[Sighting]) -> list[Sighting]:
    rest_s = LAST_REST_S if look.last else ROCKING_REST_S if look.rocks else REST_S
    return [one for one in sightings if one.hand is not Hand.HOLDS and look.time_s - one.since_s >= rest_s]


def is_glimpse(sighting: Sighting) -> bool:
    """Whether a hand came over it before it was seen to lie still."""
    return sighting.hand is Hand.COVERS and sighting.seen_s == sighting.since_s


def scene_at_rest(
    look: Look, fresh: Sequence[Sighting], known: Collection[int], banked: Collection[int]
) -> Scene | None:
    """The pieces, once the `fresh` sightings have come to rest. `known` are those of the last throw."""
    resting = rested(look, fresh)
    lying = [one for one in resting if not is_glimpse(one)]
    if not lying:
        return None
    stopped_s = max(one.since_s for one in lying)
    patient = look.time_s - stopped_s < PATIENCE_S
    moving = [one for one in fresh if one not in resting and one.likely and one.hand is not Hand.HOLDS]
    if moving and (patient or any(piece.certain for piece in look.read(_ids(moving)).pieces)):
        return None

    others = [one for one in look.sightings if one not in fresh and one.id not in banked]
    showing = [one for one in others if one.seen_s >= stopped_s]
    ids = _ids(lying) | _ids([one for one in showing if one.id in known])
    scene = look.read(_ids(lying))
    scene = look.read(ids) if scene.pieces else scene
    if not _ids(lying) & {piece.id for piece in scene.pieces}:
        return scene
    glimpsed = [one for one in resting if is_glimpse(one) and stopped_s - one.seen_s < REST_S * 2]
    if look.count is None or len(scene.pieces) < look.count:
        scene = look.read(ids | _ids(glimpsed) | (_ids(showing) if look.count else frozenset()))
    if look.last:
        return scene

    hidden = glimpsed or [one for one in others if one.id in known and one not in showing]
    in_view = len([piece for piece in scene.pieces if piece.id not in _ids(glimpsed)])
    incomplete = bool(hidden) if look.count is None else in_view < look.count
    stalled = look.changed_s <= stopped_s and (look.repeated or not scene.sure)
    in_the_way = not scene.sure and any(one.hand is Hand.NEAR or look.hand_at(one.place) for one in lying)
    wait_s = max(HAND_PATIENCE_S * in_the_way, PATIENCE_S * incomplete, FROZEN_S * stalled)
    return None if look.time_s - stopped_s < wait_s else scene


def _ids(sightings: Sequence[Sighting]) -> frozenset[int]:
    return frozenset(one.id for one in sightings)
