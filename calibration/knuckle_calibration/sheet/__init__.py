"""The printable marker sheet, and what a picture of it measures."""
