"""Read dice from photos, videos and cameras, and keep the score. The names here are the public interface."""

from knuckle.api import read, replay, watch
from knuckle_rules import Game, IllegalMove, MalformedMove, RulesError, SetupError, new_game
from knuckle_vision.errors import InputError
from knuckle_vision.reading import Contact, Piece, Reading, Reason, Status

__all__ = [
    "Contact",
    "Game",
    "IllegalMove",
    "InputError",
    "MalformedMove",
    "Piece",
    "Reading",
    "Reason",
    "RulesError",
    "SetupError",
    "Status",
    "new_game",
    "read",
    "replay",
    "watch",
]
