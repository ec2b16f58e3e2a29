"""A stored game, played through to where it stands."""

from collections.abc import Iterable, Iterator, Sequence

from knuckle.errors import Conflict, StorageError
from knuckle.scoring.sheet import is_throw
from knuckle.table.store import GameRecord
from knuckle_rules import Game, IllegalMove, Outcome, RulesError
from knuckle_rules.game import start_game
from knuckle_rules.notation import EDIT_FORMS, TABLE_FORMS, split
from knuckle_rules.players import name_key
from knuckle_rules.registry import describe_game

UNSURE_MARK = "  # unsure"  # ends a stored line that a replay had to guess


def verb_of(move: str) -> str:
    return move.partition(" ")[0]


def is_edit(move: str) -> bool:
    return verb_of(move) in EDIT_FORMS


class Match:
    """Each line played is a step. A move's key is the step that first made it, which no later edit changes."""

    def __init__(self, record: GameRecord, lines: Iterable[str] = ()) -> None:
        self.id, self.paused, self.first_players = record.id, record.paused, record.players
        self.step = 0
        self.keys: list[int] = []  # one for each move of the history
        try:
            self.game = start_game(record.name, record.players, record.options)
            self.has_winner = describe_game(record.name).has_winner
            for line in lines:
                self.play(line)
        except RulesError as error:
            raise StorageError(f"Game {record.id} ({record.name}) cannot be opened. {error}") from error

    def play(self, line: str) -> tuple[Outcome, int]:
        """What the line did, and the key of the move that it made, changed or took out."""
        outcome = self.game.play(line, unsure=line.endswith(UNSURE_MARK))
        self.step += 1
        verb = verb_of(outcome.move)
        if verb in ("undo", "delete"):
            return outcome, self.keys.pop(outcome.number - 1)
        if verb != "correct":
            self.keys.insert(outcome.number - 1, self.step)
        return outcome, self.keys[outcome.number - 1]

    @property
    def mark(self) -> tuple[int, bool]:
        """Differs after any change."""
        return self.step, self.paused

    def staying(self) -> list[str]:
        """The players who have not left. Those who were knocked out are still at the table."""
        gone: set[str] = set()
        for move in self.game.history:
            if verb_of(move.move) in ("leave", "join") and not move.illegal:
                verb, name = split(move.move)
                gone = gone | {name_key(name)} if verb == "leave" else gone - {name_key(name)}
        return [player["name"] for player in self.game.state()["players"] if name_key(player["name"]) not in gone]

    def is_throw(self, move: str) -> bool:
        """Whether a move, in the notation's own spelling, is a throw."""
        return is_throw(self.game, move)

    def name_of(self, outcome: Outcome, player: str | None, before: Sequence[str]) -> str:
        """What a line was, in words that follow "Undo". It was `player`'s turn, and the moves were `before`."""
        verb, _, rest = outcome.move.partition(" ")
        number = outcome.number
        if verb in ("undo", "delete"):
            return f"taking out move {number} ({before[number - 1]})"
        if verb == "correct":
            return f"correcting move {number} from {before[number - 1]} to {rest.partition(' ')[2]}"
        if verb == "insert":
            return f"putting in move {number} ({rest.partition(' ')[2]})"
        if self.is_throw(outcome.move):
            return f"{player}'s throw of {outcome.move}"
        names_someone = any(form.startswith(f"{verb} NAME") for form in self.game.forms + TABLE_FORMS)
        return f"“{outcome.move}”" if names_someone else f"{player}'s {outcome.move}"

    def edits_to(self, other: "Match") -> Iterator[tuple[int, str]]:
        """The lines of notation that lead to the same game at another step, each with its move's number."""
        mine, theirs = (dict(zip(match.keys, match.game.moves, strict=True)) for match in (self, other))
        for number, key in reversed(list(enumerate(mine, 1))):
            if key not in theirs:
                yield number, f"delete {number}"
        for number, (key, move) in enumerate(theirs.items(), 1):
            if mine.get(key) != move:
                yield number, f"{'correct' if key in mine else 'insert'} {number} {move}"

    def number(self, key: int) -> int:
        if key not in self.keys:
            raise Conflict("That move has already been taken out.")
        return self.keys.index(key) + 1

    def game_before(self, number: int) -> Game:
        """A new game, played up to that move."""
        game = start_game(self.game.name, self.first_players, self.game.options)
        for move in self.game.history[: number - 1]:
            if not move.illegal:
                game.play(move.move)
        return game

    def thrower_after_hold(self, number: int) -> str | None:
        """Whose that throw would be, had the player before it held. None if they could not have."""
        if self.game.banking_move is None:
            return None
        try:
            self.game.play(f"insert {number} {self.game.banking_move}")
        except IllegalMove:
            return None
        hold, throw = self.game.history[number - 1 : number + 1]
        self.game.play(f"delete {number}")
        return None if throw.illegal or throw.player == hold.player else throw.player
