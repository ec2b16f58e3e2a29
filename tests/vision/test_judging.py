import numpy as np
import pytest

from knuckle_models.card import Card
from knuckle_models.classifier import STATES
from knuckle_models.contact import GAPS, Chances
from knuckle_models.segmenter import RAYS
from knuckle_vision.detection import Detection
from knuckle_vision.still.contact import judge_contact, may_have_a_mate
from knuckle_vision.still.examiner import Candidate
from knuckle_vision.still.judging import sift, to_pieces

CARD = Card("d6", "classifier", "", [1, 2, 3, 4, 5, 6], sure_from=0.9)
SIZE_WH = 640, 480


def detection(x, diameter=60, score=0.9):
    return Detection.of(score, RAYS * diameter / 2 + (x, 200))


def candidate(x=300, diameter=60, score=0.9, confidence=0.999, **states):
    chances = np.array([states.get(state, 0.0) for state in STATES])
    chances[0] = 1 - chances.sum()
    values = np.array([confidence, *[(1 - confidence) / 5] * 5])
    return Candidate(detection(x, diameter, score), CARD, values, chances, np.zeros(2))


@pytest.mark.parametrize(
    ("options", "doubt"),
    [
        ({}, None),
        ({"confidence": 0.8}, "low-confidence"),
        ({"cocked": 0.7}, "cocked"),
        ({"hidden": 0.7}, "hidden"),
        ({"x": 630}, "cut-off"),
        ({"diameter": 15}, "too-small"),
    ],
)
def test_each_doubt_has_its_reason(options, doubt):
    assert to_pieces([candidate(**options)], SIZE_WH)[0].doubt == doubt


def test_pieces_come_from_left_to_right_without_their_own_pips():
    right, left, pip = candidate(400), candidate(100), candidate(105, diameter=16, score=0.5)
    assert sift([right, pip, left]) == ([left, right], False)


def test_what_may_or_may_not_be_a_piece_raises_a_doubt():
    die = candidate(100)
    assert sift([die, candidate(score=0.5, none=0.6)]) == ([die], True)
    assert sift([die, candidate(score=0.3, none=0.99)]) == ([die], False)


class Gaps:
    """A contact model that always gives the same chances."""

    card = Card("contact", "contact", "", sure_from=0.95, apart_from=0.95)

    def __init__(self, chances):
        self._chances = np.array([chances.get(gap, 0.0) for gap in GAPS])

    def __call__(self, crops):
        return Chances.of(np.tile(self._chances, (len(crops), 1)))


@pytest.mark.parametrize(
    ("chances", "answer"),
    [
        ({"3 to 6 mm": 1.0}, ("apart", True)),
        ({"1 to 3 mm": 0.8, "touching": 0.2}, ("apart", False)),
        ({"1 to 3 mm": 0.2, "touching": 0.8}, ("touching", False)),
        ({"touching": 1.0}, ("touching", True)),
        ({"touching": 0.8, "piggyback": 0.2}, ("touching", False)),
        ({"piggyback": 1.0}, ("piggyback", False)),
    ],
)
def test_only_clear_contact_goes_without_a_question(chances, answer):
    assert judge_contact(Gaps(chances), np.zeros((480, 640, 3), np.uint8), [detection(100), detection(140)]) == answer


def test_distant_pigs_are_apart_whatever_the_network_would_say():
    assert judge_contact(
        Gaps({"touching": 1.0}), np.zeros((480, 640, 3), np.uint8), [detection(100), detection(400)]
    ) == ("apart", True)


@pytest.mark.parametrize(
    ("other", "expected"),
    [(detection(335), True), (detection(305), False), (detection(400), False), (detection(325, diameter=20), False)],
    ids=["against it", "itself again", "well away", "its ear"],
)
def test_a_lone_pig_may_be_two_if_something_of_its_size_lies_against_it(other, expected):
    pig = detection(300)
    assert may_have_a_mate(pig, [pig, other]) == expected
