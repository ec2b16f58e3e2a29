"""A stored game's throws, counted for the test for bias."""

from knuckle.errors import Conflict
from knuckle.table.match import Match
from knuckle.table.table import Table
from knuckle_rules import VALUES, SetupError
from knuckle_rules.fairness.played import tally_game
from knuckle_rules.fairness.tally import Omission, Tally
from knuckle_vision.reading import Status


def tally_of(table: Table, game: int) -> Tally:
    """A throw that players settled counts as they gave it. The game is played through on a copy, while play goes on."""
    with table.stored() as store:
        record, lines = store.game(game), store.lines(game)
        unscored, latest = store.unscored(game), store.latest_scored(game)
    played = Match(record, lines).game
    own_kind, seen_kind = played.expects().pieces, latest.pieces[0].kind if latest else None
    try:
        tally = tally_game(played, seen_kind if own_kind in VALUES and seen_kind in VALUES else None)
    except SetupError as error:
        raise Conflict(str(error)) from error
    for reading in unscored:
        if reading.status is Status.UNSURE:
            tally.add((value for value in reading.values if str(value) in tally.faces), unsure=True)
        else:
            tally.left_out[Omission.NOT_SCORED] += 1
    return tally
