"""Yahtzee. Like a plug-in, it uses only the public names of `knuckle_rules`."""

from knuckle_rules.games.yahtzee.game import Yahtzee

__all__ = ["Yahtzee"]
