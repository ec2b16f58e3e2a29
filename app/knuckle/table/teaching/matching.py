"""Works out which piece showed which value, since players give a throw's values in any order."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations

from knuckle_vision.reading import Piece

SLIP_CHANCE = 0.002  # of any value, however surely the piece was read as another
EXTRA_CHANCE = 0.3  # that a doubtful find is no piece, where the players list fewer than were found
CLEAR_SHARE = 0.8  # of the chance of all pairings, which must agree on a piece before it is taught
MOST_PAIRED = 7  # pieces; in a larger throw, the surest keep the values that they were read as


def match_values(pieces: Sequence[Piece], words: Sequence[str]) -> dict[Piece, str | None]:
    """The word for each piece where that is clear, or None for a doubtful find that the players left out."""
    left: list[str | None] = [*words, *[None] * (len(pieces) - len(words))]
    matched: dict[Piece, str | None] = {}
    for piece in sorted(pieces, key=lambda piece: -piece.confidence):
        if len(left) > MOST_PAIRED and str(piece.value) in left:
            matched[piece] = left.pop(left.index(str(piece.value)))
    if len(left) > MOST_PAIRED:
        return matched
    rest = [piece for piece in pieces if piece not in matched]
    chances = [{word: _chance(piece, word) for word in left} for piece in rest]
    tally: dict[tuple[Piece, str | None], float] = defaultdict(float)
    total = 0.0
    for pairing in set(permutations(left, len(rest))):
        total += (chance := math.prod(row[word] for row, word in zip(chances, pairing, strict=True)))
        for pair in zip(rest, pairing, strict=True):
            tally[pair] += chance
    clear = (pair for pair, chance in tally.items() if chance >= CLEAR_SHARE * total)
    return matched | {piece: word for piece, word in clear if word is not None or piece.doubt}


def _chance(piece: Piece, word: str | None) -> float:
    if word is None:
        return EXTRA_CHANCE if piece.doubt else SLIP_CHANCE
    guesses = {str(piece.value): piece.confidence} | {str(value): chance for value, chance in piece.guesses}
    return guesses.get(word, 0.0) + SLIP_CHANCE
