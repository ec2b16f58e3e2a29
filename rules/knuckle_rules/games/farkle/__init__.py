"""Farkle. Like a plug-in, it uses only the public names of `knuckle_rules`."""

from knuckle_rules.games.farkle.game import Farkle

__all__ = ["Farkle"]
