"""The renderer and the training that make the shipped models."""
