"""When to read the table: a state machine over seconds, with no pictures in it."""

from collections.abc import Sequence
from dataclasses import dataclass

REST_S = 0.19  # longer than a repeated frame at 10 fps, shorter than the wait for a quick hand
LAST_REST_S = 0.09  # enough when the video ends there
PATIENCE_S = 1.2  # how long to wait for something that keeps moving, or for a piece that the game expects
STIR_PATIENCE_S = 0.39  # the same for movement where no piece is seen, which is mostly a hand on its way in


@dataclass(frozen=True)
class Presence:
    """One thing on the table that may be a piece."""

    since_s: float  # when it last came to rest
    fresh: bool  # it has not been part of a rest before
    certain: bool  # it is surely a piece


def is_rest(time_s: float, things: Sequence[Presence], stirred_s: float, short: bool, rest_s: float = REST_S) -> bool:
    """Whether the table should be read now.

    `stirred_s` is when something of a piece's size last moved, and `short` says that the game expects more pieces.
    A sure piece is waited for as long as it takes. Anything else only holds the reading up for a while.
    """
    rested = [thing for thing in things if time_s - thing.since_s >= rest_s]
    moving = [thing for thing in things if time_s - thing.since_s < rest_s]
    if not any(thing.fresh for thing in rested) or any(thing.certain for thing in moving):
        return False
    waited_s = time_s - max(thing.since_s for thing in rested if thing.fresh)
    stirring = time_s - stirred_s < rest_s / 2 and waited_s < STIR_PATIENCE_S
    return waited_s >= PATIENCE_S or not (moving or short or stirring)
