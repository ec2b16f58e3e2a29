"""Six-sided dice."""
