"""Read dice from photos and videos, and keep the score."""
