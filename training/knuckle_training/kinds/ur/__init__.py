"""The dice of the Royal Game of Ur."""
