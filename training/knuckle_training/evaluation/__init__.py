"""Measures a reader on the confirmed pictures of a data set."""
