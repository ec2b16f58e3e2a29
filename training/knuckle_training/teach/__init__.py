"""Teaching knuckle a player's own pieces. Only the `new_kind` subpackage needs the train extra."""
