"""Senet sticks."""
