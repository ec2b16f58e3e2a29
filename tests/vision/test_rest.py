from knuckle_vision.motion.rest import PATIENCE_S, REST_S, STIR_PATIENCE_S, Presence, is_rest

LONG_AGO_S = -100.0


def landed(at_s, certain=True):
    return Presence(at_s, fresh=True, certain=certain)


def test_a_piece_must_lie_still_for_a_while():
    assert not is_rest(REST_S - 0.01, [landed(0)], LONG_AGO_S, short=False)
    assert is_rest(REST_S, [landed(0)], LONG_AGO_S, short=False)


def test_pieces_that_were_reported_are_not_a_rest_again():
    assert not is_rest(5, [Presence(0, fresh=False, certain=True)], LONG_AGO_S, short=False)


def test_a_sure_piece_is_waited_for_however_long_it_rolls():
    assert not is_rest(30, [landed(0), landed(29.95)], LONG_AGO_S, short=False)


def test_something_doubtful_that_keeps_moving_delays_the_reading_but_not_for_ever():
    def at(time_s):
        return is_rest(time_s, [landed(0), landed(time_s, certain=False)], LONG_AGO_S, short=False)

    assert (at(PATIENCE_S / 2), at(PATIENCE_S)) == (False, True)


def test_a_missing_piece_or_a_stir_is_waited_for_but_not_for_ever():
    for short, stirring, wait_s in (True, False, PATIENCE_S), (False, True, STIR_PATIENCE_S):
        rests = [is_rest(s, [landed(0)], s if stirring else LONG_AGO_S, short) for s in (wait_s * 0.9, wait_s)]
        assert rests == [False, True]
