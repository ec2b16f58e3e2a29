"""Readings and decisions in; moves and questions out."""
