import pytest

from knuckle.table.teaching.matching import match_values
from tests.table.support import reading


@pytest.mark.parametrize(
    ("seen", "answer", "taught"),
    [
        ((3, 4), "4 3", {0: "3", 1: "4"}),
        ((3, 4), "4 5", {0: "5", 1: "4"}),
        ((3, 3), "3 5", {}),  # either may be the 5
        ((3, 4), "1 2", {}),
        (([3, 1], [4, 2]), "2 1", {0: "1", 1: "2"}),
        (([3, 4], [4, 2]), "2 4", {0: "4", 1: "2"}),  # the 4 is not the piece that was read as one
        ((3, [4, 2], 6), "3 6", {0: "3", 1: None, 2: "6"}),
        ((3, 4, 6), "3 6", {0: "3", 2: "6"}),  # a spare die is still a die
        ((3,), "3 6", {0: "3"}),
        (([3],), "1 6", {}),
        ((1,) * 30 + ([2, 3],), "3" + " 1" * 30, dict.fromkeys(range(30), "1") | {30: "3"}),
        ((1,) * 30, "2 3 " * 15, {}),
    ],
)
def test_a_piece_is_taught_only_where_its_value_is_clear(seen, answer, taught):
    pieces = reading(*seen).pieces
    assert {pieces.index(piece): word for piece, word in match_values(pieces, answer.split()).items()} == taught
