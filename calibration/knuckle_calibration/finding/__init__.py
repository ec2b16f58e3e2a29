"""Finds a tray or a bowl in a picture."""
