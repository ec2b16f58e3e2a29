"""The pigs of Pass the Pigs."""
