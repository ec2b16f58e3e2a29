"""The table as plain data: the state for programs, and everything that the page draws."""

from dataclasses import asdict
from typing import Any, Literal

from knuckle.scoring.throws import as_move
from knuckle.table.referee import Referee
from knuckle_rules import Played

RECENT_MOVES = 30  # sent with every change; the page asks for earlier ones
SHOWN_WAITING = 12

# How much of the game a change depends on: which game it is, its earlier moves, all its moves, or everything.
Scope = Literal["game", "edits", "moves", "turn"]

_NO_GAME: dict[str, Any] = {
    "game": None,
    "players": [],
    "to_play": None,
    "turn_points": 0,
    "pot": 0,
    "over": False,
    "winners": [],
}


def state_of(referee: Referee | None) -> dict[str, Any]:
    if referee is None:
        return _NO_GAME | {"moves": [], "paused": False, "waiting": 0}
    match = referee.match
    waiting = referee.store.count_waiting(match.id)
    return match.game.state() | {"moves": match.game.moves, "paused": match.paused, "waiting": waiting}


def state_names(referee: Referee | None) -> dict[Scope, str]:
    """For each scope, a name that differs once it has changed, and that outlasts a restart."""
    if referee is None:
        return {"game": "0", "edits": "0", "moves": "0", "turn": "0"}
    game, (changes, edits) = referee.match.id, referee.store.changes_and_edits(referee.match.id)
    return {
        "game": f"{game}",
        "edits": f"{game}.{edits}",
        "moves": f"{game}.{edits}.{referee.match.step}",
        "turn": f"{game}.{changes}",
    }


def game_view(referee: Referee) -> dict[str, Any]:
    match, game = referee.match, referee.match.game
    history = game.history
    latest = next((move for move in reversed(history) if move.is_throw and not move.illegal), None)
    waiting = referee.store.waiting(match.id, SHOWN_WAITING)
    undo, redo = referee.store.actions.to_undo(match.id), referee.store.actions.to_redo(match.id)
    return game.state() | {
        "id": match.id,
        "paused": match.paused,
        "filmed": referee.store.is_filmed(match.id),
        "options": game.options,
        "score_label": game.score_label,
        "has_winner": match.has_winner,
        "banking_move": game.banking_move,
        "expects": asdict(game.expects()),
        "panels": [asdict(panel) for panel in game.panels()],
        "history": [move_view(referee, move) for move in history[-RECENT_MOVES:]],
        "latest": latest and move_details(referee, latest),
        "question": referee.asking and asdict(referee.asking[1]) | {"arrival": referee.asking[0].id},
        "waiting": [each.reading and as_move(each.reading.values, each.reading.contact) for each in waiting],
        "waiting_count": referee.store.count_waiting(match.id),
        "hold_waits": referee.store.hold_waits(match.id),
        "staying": match.staying(),
        "undo": undo and undo.what,
        "redo": redo and redo.what,
    }


def move_view(referee: Referee, move: Played) -> dict[str, Any]:
    shown = ("number", "move", "is_throw", "player", "lines", "illegal")
    return {name: getattr(move, name) for name in shown} | {"key": referee.match.keys[move.number - 1]}


def move_details(referee: Referee, move: Played) -> dict[str, Any]:
    """A move with what correcting it takes: where its picture is, and whose throw it may have been."""
    match, row = referee.match, move_view(referee, move)
    arrival = referee.store.arrival_of(match.id, row["key"])
    other = match.thrower_after_hold(move.number) if move.is_throw else None
    return row | {"arrival": arrival and arrival.id, "other_thrower": other}
