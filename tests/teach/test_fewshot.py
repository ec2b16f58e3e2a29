import numpy as np
import pytest

from knuckle_training.teach.fewshot import FewShot
from tests.teach.tokens import SYMBOLS, token_crop


def tokens(seeds):
    values = [[*SYMBOLS][seed % len(SYMBOLS)] for seed in seeds]
    return [*map(token_crop, seeds, values)], values


def test_three_crops_a_symbol_are_enough_to_guess_the_rest_at_any_angle():
    crops, values = tokens(range(100, 130))
    guesses = FewShot(*tokens(range(9)), threads=1)(crops)
    assert sum(guess.value == value for guess, value in zip(guesses, values, strict=True)) >= 28
    assert 0.6 < np.mean([guess.confidence for guess in guesses]) < 1


def test_one_example_gives_a_guess_but_no_certainty():
    guess = FewShot([token_crop(0, "bolt")], [7], threads=1)
    assert [(one.value, one.confidence) for one in guess([token_crop(1, "tent")])] == [(7, 0.5)]
    assert guess([]) == []


def test_crops_without_values_are_refused():
    with pytest.raises(ValueError, match="a value for each"):
        FewShot([token_crop(0, "bolt")], [])
