"""Decides which kind and value of a data set each imported class is."""

from collections.abc import Mapping, Sequence

from knuckle_training.datasets.formats.listing import ClassName
from knuckle_training.datasets.names import known_as
from knuckle_training.datasets.picture import UNNAMED_KIND, Face

Kinds = Mapping[str, Sequence[str]]


def match_classes(names: Sequence[ClassName], own: Kinds, shipped: Kinds, kind: str | None) -> dict[ClassName, Face]:
    """A class keeps its name, unless the set has it already in another spelling.

    Its kind is `kind` if that is given, else the one that its file states, else a known kind that has all the names.
    """
    known = [*own, *shipped]
    stated = {name: _stated(name, known) for name in names}
    guess = kind or _guess([value for its_kind, value in stated.values() if its_kind is None], own, shipped)
    several = len({its_kind for its_kind, _ in stated.values() if its_kind}) > 1  # which `kind` must not merge
    faces = {}
    for name, (its_kind, value) in stated.items():
        chosen = (its_kind if several else kind or its_kind) or guess
        chosen = known_as(chosen, known) or chosen
        faces[name] = Face(chosen, known_as(value, own.get(chosen, ())) or value)
    return faces


def _stated(name: ClassName, known: Sequence[str]) -> tuple[str | None, str]:
    prefix, _, rest = name.name.partition(":")
    if rest.strip() and (prefix == name.kind or (name.kind is None and prefix in known)):
        return prefix, rest.strip()
    return name.kind or known_as(name.parent or "", known), name.name


def _guess(values: Sequence[str], own: Kinds, shipped: Kinds) -> str:
    for kind in *own, *shipped:
        if all(known_as(value, [*own.get(kind, ()), *shipped.get(kind, ())]) for value in values):
            return kind
    overlapping = [kind for kind in own if kind not in shipped and any(known_as(value, own[kind]) for value in values)]
    return overlapping[0] if len(overlapping) == 1 else UNNAMED_KIND
