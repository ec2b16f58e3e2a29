"""A test for bias as text, JSON, CSV and a plot."""
