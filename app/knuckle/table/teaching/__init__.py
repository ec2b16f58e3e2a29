"""The table learns its pieces: from answers and corrections, and from pieces that the players show it."""
