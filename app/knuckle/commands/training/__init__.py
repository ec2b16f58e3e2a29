"""The commands that label pictures, teach and train models, and print pieces."""
