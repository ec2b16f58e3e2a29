"""The commands. Each module has a `register(app)`, and imports anything slow inside its commands."""
