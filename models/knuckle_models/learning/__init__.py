"""Learning a player's own pieces from a few examples, at once and with no training."""
