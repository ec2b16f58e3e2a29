"""Sheep's knucklebones."""
