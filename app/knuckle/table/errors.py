"""What a table can refuse. Each message is written for the people round it."""


class TableError(Exception):
    """The base of these errors, and a table that cannot be set up as asked."""


class StorageError(TableError):
    """The disk did not take a change, or holds something that cannot be used."""


class Conflict(TableError):
    """A request that does not fit the table as it is now."""


class NotFound(TableError):
    """A game, move or picture that is not there."""
