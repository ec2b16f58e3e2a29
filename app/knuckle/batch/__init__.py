"""`read` and `replay` over files, and what they export."""
