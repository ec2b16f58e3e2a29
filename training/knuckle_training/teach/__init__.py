"""Teaching knuckle a player's own pieces."""
