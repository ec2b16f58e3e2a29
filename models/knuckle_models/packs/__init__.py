"""Packs: models taught from a player's own pieces."""
