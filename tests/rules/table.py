"""Short ways to set up a game and look at it."""

from knuckle_rules import Game, new_game


def played(name: str, moves: str = "", players: str = "Ann,Bob", **options: object) -> Game:
    """A game after some moves, written with slashes between them."""
    game = new_game(name, players.split(","), **options)
    play(game, moves)
    return game


def play(game: Game, moves: str) -> list[str]:
    return [line for move in moves.split("/") if move.strip() for line in game.play(move).lines]


def scores(game: Game) -> list[int]:
    return [player["score"] for player in game.state()["players"]]


def to_play(game: Game) -> str | None:
    return game.state()["to_play"]


def winners(game: Game) -> list[str] | None:
    """None while the game goes on."""
    return game.state()["winners"] if game.over else None
