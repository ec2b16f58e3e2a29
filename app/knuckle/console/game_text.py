"""A game's scores, table, calls and advice as lines of plain text."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len

if TYPE_CHECKING:
    from knuckle_rules import Game, Outcome, Panel


def score_line(state: Mapping[str, Any]) -> str:
    """The score in one line: "Ann 24 (+7)  Bob 31 | Ann to play"."""
    scores = "  ".join(
        f"{player['name']} {player['score']}"
        + (f" (+{state['turn_points']})" if state["turn_points"] and player["name"] == state["to_play"] else "")
        + (" (out)" if player["out"] else "")
        for player in state["players"]
    )
    parts = [scores, f"pot {state['pot']}"] if state["pot"] else [scores]
    if not state["over"]:
        parts.append(f"{state['to_play']} to play")
    else:
        parts.append(f"won by {', '.join(state['winners'])}" if state["winners"] else "no winner")
    return " | ".join(parts + ["provisional"] * ("provisional" in state))


def panel_text(panel: "Panel") -> str:
    if panel.kind == "tiles":
        return f"{panel.title}: {' '.join(item.label for item in panel.items if item.active) or 'none'}"
    if panel.kind == "table":
        return _table_text(panel)
    items = "; ".join(f"{item.label}: {item.value}" if item.value else item.label for item in panel.items)
    return items if panel.kind == "facts" else f"{panel.title}, {items}"


def _table_text(panel: "Panel") -> str:
    """What a move would put in a cell stands in brackets."""
    rows = [(panel.title, *panel.columns)] + [
        (item.label, *(f"({cell.text})" if cell.move else cell.text for cell in item.cells)) for item in panel.items
    ]
    widths = [max(map(cell_len, column)) for column in zip_longest(*rows, fillvalue="")]

    def padded(text: str, column: int) -> str:
        gap = " " * (widths[column] - cell_len(text))
        return gap + text if column else text + gap

    return "".join("\n" + "  ".join(map(padded, row, range(len(row)))).rstrip() for row in rows)


def narration(outcome: "Outcome") -> str:
    """What a move did, beside the number that an edit would call it by."""
    return f"{outcome.number:>4}  " + "\n      ".join(outcome.lines)


def advice_text(game: "Game") -> str:
    advice = game.advice()
    if advice is None:
        return "There is no advice to give now."
    return f"{advice.text}. {advice.caveat or ''}".strip()
