"""Applies a decisions file's `correct`, `insert`, `delete` and `undo` to what a replay knows, and not to its moves.

The holds and decisions that a replay makes by itself then follow from the corrected throws.
"""

from dataclasses import dataclass, replace

from knuckle.scoring.autoplay import Autoplay, Entry, Line
from knuckle.scoring.decisions import THIS, TimedMove
from knuckle.scoring.sheet import is_throw, player_of
from knuckle_rules import IllegalMove, Played
from knuckle_rules.errors import listed


@dataclass(frozen=True)
class _Target:
    """A move, or a throw that was not scored, by the entry that led to it."""

    entry: Entry
    offset: int  # 0 for the entry's own move, below it for implied decisions, and 1 for an automatic hold
    played: Played | None

    @property
    def identity(self) -> tuple[object, int]:
        return self.entry.identity, self.offset

    @property
    def is_throw(self) -> bool:
        return self.played is None or self.played.is_throw


def edited(play: Autoplay, edit: TimedMove) -> tuple[list[Entry], Line]:
    """The entries after the edit, and what it did. Raises IllegalMove if it does not clearly name a fitting move."""
    verb, _, rest = edit.move.partition(" ")
    number, _, move = rest.partition(" ")
    entries, targets = [result.entry for result in play.results], _targets(play)
    if verb == "insert" and number == str(len(play.game.moves) + 1):
        return [*entries, Entry(edit.time_s, move=move, source=edit.source)], Line(f"{edit.source}: {move} is added")
    throws = is_throw(play.game, move) if verb == "correct" else None
    target = _nearest(targets, edit.time_s) if number == THIS else _numbered(play, targets, number, throws)
    if throws not in (None, target.is_throw):
        raise IllegalMove(_mismatch(play, targets, target))
    if verb in ("delete", "undo") and target.offset < 0:
        raise IllegalMove(f"The next throw needs {_name(play, target)}. Correct it, or take out a throw.")

    place = entries.index(target.entry)
    given = Entry(target.entry.time_s, move=move, source=edit.source)
    before = [_pinned(one, edit) for one in targets if one.entry is target.entry and one.offset < target.offset <= 0]
    if target.offset > 0:
        changed = [replace(target.entry, holds=False), *([given] if move else [])]
    elif verb == "insert" or target.offset < 0:
        changed = [*before, given, target.entry]
    else:
        changed = [replace(target.entry, move=move, source=edit.source, unsure=False)] if move else []
    done = {"correct": f"is now {move}", "insert": f"now comes after {move}"}.get(verb, "is taken out")
    only_hold = target.offset > 0 and not move
    said = f"{edit.source}: {_name(play, target)} {done}" + ", and the throw before it stays" * only_hold
    return [*entries[:place], *changed, *entries[place + 1 :]], Line(said, warning=only_hold)


def _targets(play: Autoplay) -> list[_Target]:
    history, targets = play.game.history, []
    for result in play.results:
        own = result.move_number or max(result.numbers, default=0) + 1
        targets += [_Target(result.entry, number - own, history[number - 1]) for number in result.numbers]
        if result.reading is not None and result.move_number is None:
            targets.append(_Target(result.entry, 0, None))
    return targets


def _nearest(targets: list[_Target], time_s: float) -> _Target:
    throws = [target for target in targets if target.is_throw]
    if not throws:
        raise IllegalMove("Nothing had been thrown by then. Give the line the throw's time.")
    return min(throws, key=lambda throw: abs(throw.entry.time_s - time_s))


def _numbered(play: Autoplay, targets: list[_Target], number: str, throws: bool | None) -> _Target:
    """Corrections can renumber later moves, and a number may have been copied from a replay without them."""
    latest = next((target for target in reversed(targets) if target.is_throw), None)
    moves = [target for target in targets if target.played]
    index = int(number) - 1 if number else len(moves) - 1
    now = moves[index] if 0 <= index < len(moves) else None
    meant = [now] if now else []
    if number and (now is None or now is not latest):
        as_read = [replace(one.entry, move=None) if one.reading else one.entry for one in play.results]
        first = [target.identity for target in _targets(play.again(as_read)) if target.played][index : index + 1]
        meant += [target for target in targets if target.identity in first and target is not now]
    fitting = [target for target in meant if throws in (None, target.is_throw)] or meant[:1]
    if not fitting:
        raise IllegalMove(f"There were {len(moves)} moves by then. Give the line a later time, or another number.")
    if len(fitting) > 1:
        raise IllegalMove(
            f"Earlier corrections have renumbered the moves, so it may mean {listed(_name(play, t) for t in fitting)}. "
            f"Give the line the throw's time, and `{THIS}` in place of the number."
        )
    return fitting[0]


def _pinned(target: _Target, edit: TimedMove) -> Entry:
    """An implied decision as an entry of its own, so that something can go after it."""
    assert target.played
    return Entry(target.entry.time_s, move=target.played.move, source=edit.source, unsure=target.played.unsure)


def _mismatch(play: Autoplay, targets: list[_Target], target: _Target) -> str:
    if target.is_throw:
        return f"It would replace a throw, {_name(play, target)}, with a decision. Use insert, or delete."
    place = targets.index(target)
    sides = reversed(targets[:place]), targets[place + 1 :]
    near = filter(None, (next((_name(play, one) for one in side if one.is_throw), None) for side in sides))
    hint = "".join(f" Did you mean {names}?" for names in [listed(near)] if names)
    return f"It would replace {_name(play, target)} with a throw.{hint}"


def _name(play: Autoplay, target: _Target) -> str:
    played, when = target.played, f"at {target.entry.time_s:.1f} s"
    if played is None:
        return f"the throw {when}"
    made = f"{'automatic ' * bool(target.offset)}{played.move}"
    return f"move {played.number} ({player_of(play.game, played)}'s {made} {when})"
