"""Four-sided dice."""
