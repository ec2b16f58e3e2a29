"""Plays a written sequence of looks to the step. There are no pictures and no models here.

A script is a list of `(seconds, things)`. A thing is a name and a value, with marks:

    a5       track `a` shows a 5. A name stands for one track, so a piece that has moved needs a new one
    a5@3,1   its place, in diameters; by default `a` lies at 2,0, `b` at 4,0, and so on
    :tumbled :slid :shifted :set-down    how it arrived; by default it appeared
    <a       it was followed here from track `a`
    +near +holds +covers                 what a hand does to it
    ~        it is moving, so it is a new track at every look
    ?        it is hard to read             !  it may not be a piece       #  it is unlike the rig's pieces
    a-       it is no piece

Among the things, `pan` says that the camera moves quickly, `live` that the picture keeps changing, `copy` that it
is repeated exactly, and `hand@x,y` where a hand is.
"""

import re
from dataclasses import replace
from functools import partial
from itertools import count as numbers

from knuckle_vision.motion.change import Kind
from knuckle_vision.motion.look import Arrival, Find, Hand, Look, Scene, Sighting
from knuckle_vision.motion.step import State, step
from knuckle_vision.reading import Reading, Status

THING = re.compile(
    r"(?P<name>[a-z])(?P<value>\d|-)(?:@(?P<x>[-\d.]+),(?P<y>[-\d.]+))?(?::(?P<arrival>[a-z-]+))?"
    r"(?:<(?P<origin>[a-z]))?(?:\+(?P<hand>[a-z]+))?(?P<marks>[~?!#]*)"
)
BANK_FROM_Y = 10
WORDS = {Kind.THROW: "throw", Kind.AMENDMENT: "amend", Kind.BANKING: "bank"}


def verdicts(script, count=None, live=False, rocks=False, fps=10):
    """Each verdict with its time."""
    state, found = State(live), []
    for look in looks(script, count, rocks, fps):
        state, verdict = step(state, look)
        found += [(look.time_s, verdict)] * (verdict is not None)
    return found


def told(script, **options):
    """The verdicts in words, such as "throw 3 5" and "amend 3 5 6 unsure"."""
    return [_in_words(verdict) for _, verdict in verdicts(script, **options)]


def _in_words(verdict):
    doubt = verdict.doubt or ("" if verdict.scene.sure or verdict.kind is Kind.BANKING else "unsure")
    return " ".join([WORDS[verdict.kind], *sorted(str(piece.value) for piece in verdict.scene.pieces), doubt]).strip()


def looks(script, count, rocks, fps):
    frames, spare_ids, since, seen, finds, look = numbers(), numbers(1000), {}, {}, {}, None
    for seconds, text in script:
        words = text.split()
        hands = [complex(*map(float, word[5:].split(","))) for word in words if word.startswith("hand@")]
        things = [THING.fullmatch(word) for word in words if word not in ("pan", "live", "copy") and word[:4] != "hand"]
        for frame in range(max(1, round(seconds * fps))):
            time_s, sightings = next(frames) / fps, []
            for thing in things:
                find = _find(thing, next(spare_ids) if "~" in thing["marks"] else ord(thing["name"]))
                hand = Hand[(thing["hand"] or "away").upper()]
                since[find.id] = time_s if hand is Hand.HOLDS else since.get(find.id, time_s)
                if hand is not Hand.COVERS:
                    seen[find.id], finds[find.id] = time_s, (find, "?" not in thing["marks"])
                in_bank = find.place.imag >= BANK_FROM_Y
                sightings.append(
                    Sighting(find.id, find.place, since[find.id], seen[find.id], hand, True, in_bank, find.origin)
                )
            changed_s = time_s if frame == 0 or "live" in words or "~" in text else look.changed_s
            read = partial(_read, dict(finds), count)
            look = Look(time_s, tuple(sightings), read, changed_s, count, hands.__contains__, rocks=rocks)
            look = replace(look, panning="pan" in words, repeated="copy" in words)
            yield look
    yield replace(look, last=True)


def _find(thing, number):
    place = complex(float(thing["x"]), float(thing["y"])) if thing["x"] else complex(2 * (ord(thing["name"]) - 96))
    arrival = Arrival[(thing["arrival"] or "appeared").upper().replace("-", "_")]
    value, origin = None if thing["value"] == "-" else int(thing["value"]), thing["origin"] and ord(thing["origin"])
    return Find(number, value, place, 1.0, arrival, origin, "!" not in thing["marks"], "#" not in thing["marks"])


def _read(finds, count, ids):
    pieces = [finds[number] for number in sorted(ids) if finds[number][0].value is not None]
    sure = all(clear for _, clear in pieces) and count in (None, len(pieces))
    return Scene(tuple(find for find, _ in pieces), Reading(Status.OK if sure else Status.UNSURE))
