"""Reads one line of typed notation as a move."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from knuckle_rules.errors import MalformedMove, listed, shown, suggestion
from knuckle_rules.moves import Decision, Edit, Move, Throw
from knuckle_rules.pieces import CONTACTS, VALUES, Value
from knuckle_rules.textfile import SPREADSHEET_ERROR

# Far beyond any real move, and short enough that a wrong file is refused at once.
LONGEST_LINE = 1000

TABLE_FORMS = ("skip", "leave NAME", "join NAME")
EDIT_FORMS = {"undo": "undo", "correct": "correct N MOVE", "insert": "insert N MOVE", "delete": "delete N"}

_WORD = re.compile(r'"((?:[^"]|"")*)"|“([^”]*)”|(#.*)|([^\s,;#"“]+)|(["“])', re.DOTALL)
_NUMBER = re.compile(r"[0-9]{1,9}")
_SPELLING = str.maketrans({"_": "-", "\N{EN DASH}": "-", "'": None, "\N{RIGHT SINGLE QUOTATION MARK}": None})
_NICKNAMES = {
    "jowler": "leaning-jowler",
    "oinker": "touching",
    "makin-bacon": "piggyback",
    "ace": "a",
    "king": "k",
    "queen": "q",
    "jack": "j",
}
_TWO_WORDS = {"side-dot", "side-plain", "leaning-jowler", "makin-bacon"}
_NAMED_FACES = {value for values in VALUES.values() for value in values if isinstance(value, str)}


def split(line: str) -> list[str]:
    """The words of a line, without their quotes and without its comment."""
    if len(line) > LONGEST_LINE:
        raise MalformedMove(f"The line has {len(line):,} characters, and a move has at most {LONGEST_LINE:,}.")
    words = []
    for straight, curly, comment, bare, stray in _WORD.findall(line):
        if stray:
            raise MalformedMove(f'A quote is never closed in {shown(line)}. Expected a name such as "Mary Jo".')
        if error := SPREADSHEET_ERROR.match(comment):
            raise MalformedMove(f"{error[0]} is a spreadsheet's error. Expected the value that belongs in that cell.")
        if not comment and (word := straight.replace('""', '"') or curly or bare):
            words.append(word)
    return words


def _folded(text: str) -> str:
    """Lower case, and ordinary letters and digits for full-width ones."""
    return unicodedata.normalize("NFKC", text).casefold()


def plain(words: Sequence[str], known: Collection[str] = ()) -> list[str]:
    """Words in the notation's own spelling: "Leaning Jowler" and "jowler" are both `leaning-jowler`.

    A game's `known` words may also be typed with a space for the hyphen.
    """
    spelled: list[str] = []
    for word in _folded(" ".join(words)).translate(_SPELLING).split():
        if spelled and ((joined := f"{spelled[-1]}-{word}") in _TWO_WORDS or joined in known):
            spelled[-1] = joined
        else:
            spelled.append(word.removesuffix(".0"))  # as a table of floats writes whole numbers
    return [word if word in known else _NICKNAMES.get(word, word) for word in spelled]


def listed_faces(values: Sequence[Value]) -> str:
    """A die with many sides is given by its range."""
    is_long_run = len(values) > 6 and list(values) == list(range(1, len(values) + 1))
    return f"1 to {len(values)}" if is_long_run else listed(dict.fromkeys(values))


def _match(form: str, words: Sequence[str]) -> Decision | None:
    """Fit the words after a verb to a form such as `bet NAME place|odds NUMBER N`, `cover A [B]` or `keep N...`."""
    verb, *slots = form.split()
    name = None
    if slots[:1] == ["NAME"]:
        if not words:
            return None
        name, words, slots = words[0], words[1:], slots[1:]
    words = plain(words, re.findall(r"[\w-]+", form))
    if slots and slots[-1].endswith("..."):
        slots[-1:] = [slots[-1].removesuffix("...")] * max(len(words) - len(slots) + 1, 1)
    if not sum(not slot.startswith("[") for slot in slots) <= len(words) <= len(slots):
        return None
    chosen, numbers = [], []
    for slot, word in zip(slots, words, strict=False):
        if slot.isupper() and _NUMBER.fullmatch(word):
            numbers.append(int(word))
        elif word in slot.strip("[]").split("|"):
            chosen.append(word)
        else:
            return None
    return Decision(verb, name, tuple(chosen), tuple(numbers))


@dataclass(frozen=True)
class Grammar:
    """The moves that can be typed in one game."""

    pieces: str
    values: tuple[Value, ...]  # empty takes the faces of any kind
    forms: tuple[str, ...] = ()
    counts: tuple[int, ...] = ()  # how many values the next throw lists; empty takes any number
    other_counts: frozenset[int] = frozenset()  # how many a throw has had to list at other times

    def parse(self, line: str) -> Move | Edit:
        words = split(line)
        if words and (verb := _folded(words[0])) in EDIT_FORMS:
            return self._edit(verb, words[1:])
        return self._move(words)

    def describe_throw(self) -> str:
        faces = f" ({listed_faces(self.values)})" if self.values else ""
        if not self.counts:
            return f"a throw of any pieces{faces}"
        return f"a throw of {'one value' if self.counts == (1,) else f'{listed(self.counts)} values'}{faces}"

    @cached_property
    def _forms_by_verb(self) -> dict[str, list[str]]:
        forms: dict[str, list[str]] = {}
        for form in self.forms + TABLE_FORMS:
            forms.setdefault(form.split()[0], []).append(form)
        return forms

    @cached_property
    def _faces(self) -> dict[str, Value]:
        return {_folded(str(value)).translate(_SPELLING): value for value in self.values or _NAMED_FACES}

    def _edit(self, verb: str, words: Sequence[str]) -> Edit:
        if verb == "undo":
            if not words:
                return Edit(verb)
        elif words and _NUMBER.fullmatch(words[0]) and (verb == "delete") == (len(words) == 1):
            return Edit(verb, int(words[0]), self._move(words[1:]) if words[1:] else None)
        raise MalformedMove(f"{shown(' '.join([verb, *words]))} is not a move. Expected {EDIT_FORMS[verb]}.")

    def _move(self, words: Sequence[str]) -> Move:
        if not words:
            raise MalformedMove(f"The move is empty. {self._expected()}")
        forms = self._forms_by_verb.get(_folded(words[0]))
        if forms is None:
            return self._throw(plain(words, self._faces))
        for form in forms:
            if decision := _match(form, words[1:]):
                return decision
        hint = ' A name with a space goes in quotes: "Mary Jo".' if "NAME" in forms[0] else ""
        raise MalformedMove(f"{shown(' '.join(words))} is not a move. Expected {listed(forms)}.{hint}")

    def _throw(self, words: list[str]) -> Throw:
        may_touch = self.pieces == "pig" or not self.values
        contact = words.pop() if may_touch and words and words[-1] in CONTACTS else None
        values = tuple(self._value(word) for word in words)
        fits = len(values) in self.counts or len(values) in self.other_counts or (bool(values) and not self.counts)
        if not fits and not (contact and not values):
            raise MalformedMove(f"That throw has {len(values)} value{'s' * (len(values) != 1)}. {self._expected()}")
        return Throw(values, contact)

    def _value(self, word: str) -> Value:
        if not self.values:
            if _NUMBER.fullmatch(word):
                return int(word)
            # The faces of a kind that someone has taught the reader are unknown here, so any plain word may be one.
            taught = any(kind not in VALUES for kind in self.pieces.split(","))
            if taught and re.fullmatch(r"[\w-]+", word) and word not in (*EDIT_FORMS, *self._forms_by_verb, *CONTACTS):
                return word
        if word in self._faces:
            return self._faces[word]
        known = [*self._faces, *self._forms_by_verb, *EDIT_FORMS, *(CONTACTS if self.pieces == "pig" else ())]
        near = suggestion(word, (name for name in known if len(name) > 2 and name != word))
        raise MalformedMove(f"{shown(word)} is not a face or a move here.{near} {self._expected()}")

    def _expected(self) -> str:
        verbs = dict.fromkeys(form.split()[0] for form in self.forms)
        return f"Expected {listed([self.describe_throw(), *verbs])}."
