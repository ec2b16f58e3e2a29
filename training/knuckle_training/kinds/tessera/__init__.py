"""Tesserae for Tali."""
