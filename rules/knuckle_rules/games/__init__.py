"""The games. Any subclass of `Rules` here that has a `name` of its own is found and listed."""
