"""Everything the rules can refuse. Each message is written for the person who typed the input."""

from collections.abc import Iterable
from difflib import get_close_matches

# Enough of a mistake to recognise it, without flooding the terminal with a binary file.
LONGEST_QUOTE = 40


class RulesError(ValueError):
    """The base of every error that the rules raise."""


class SetupError(RulesError):
    """An unknown game, or options or players that make no sense."""


class MalformedMove(RulesError):
    """Text that is never a move in this game."""


class IllegalMove(RulesError):
    """A well-formed move that cannot be made now."""


class UnreadableFile(RulesError):
    """A file that is missing, too large or not text."""


def shown(text: object) -> str:
    """Someone's input, quoted for a message: short, and free of control characters."""
    whole = str(text)
    return repr(whole if len(whole) <= LONGEST_QUOTE else whole[:LONGEST_QUOTE] + "...")


def listed(items: Iterable[object], last: str = "or") -> str:
    """A list as it is spoken: "a, b or c"."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence offering the known names nearest to `word`, led by a space; empty when none is near."""
    names = list(known)
    word = word[:LONGEST_QUOTE]
    near = get_close_matches(word, names) + [name for name in names if len(word) > 2 and word in name]
    return f" Did you mean {listed(list(dict.fromkeys(near))[:3])}?" if near else ""
