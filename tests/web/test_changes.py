"""A change is made once, and only to the state that its sender saw. The site here is a counter."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi import FastAPI

from knuckle.errors import Stale
from knuckle.web.changes import ID_HEADER, SEEN_HEADER, SentHeaders
from knuckle.web.guard import Guard, refusal
from knuckle.web.tokens import Tokens
from tests.table.support import PATIENCE_S, client, serving


class Counter:
    def __init__(self):
        self.count, self.failing, self.running, self.may_finish = 0, False, threading.Event(), threading.Event()
        self.may_finish.set()

    def add(self, sent: SentHeaders):
        self.running.set()
        self.may_finish.wait(PATIENCE_S)
        if self.failing:
            return refusal(507, "The disk is full.")
        sent.require(self.count, "It has been counted up.")
        self.count += 1
        return self.count


@pytest.fixture
def counter():
    return Counter()


@pytest.fixture
def add(counter):
    site = FastAPI(exception_handlers={Stale: lambda _, error: refusal(409, error)})
    site.post("/add")(counter.add)
    with serving(Guard(site, Tokens("play", "view"), lan=False)) as url, client(url) as http:
        yield lambda change, seen, token="play": http.post(
            "/add", headers={ID_HEADER: change, SEEN_HEADER: str(seen), "Authorization": f"Bearer {token}"}
        )


def test_a_change_that_is_sent_again_gets_its_first_answer(counter, add):
    assert [add(*sent).json() for sent in [("a", 0), ("b", 1), ("a", 0)]] == [1, 2, 1]
    assert counter.count == 2


def test_a_repeat_that_comes_while_the_first_runs_waits_for_it(counter, add):
    counter.may_finish.clear()
    with ThreadPoolExecutor(4) as pool:
        answers = [pool.submit(add, "a", 0) for _ in range(4)]
        assert counter.running.wait(PATIENCE_S)
        counter.may_finish.set()
    assert ([answer.result().json() for answer in answers], counter.count) == ([1] * 4, 1)


def test_a_stale_change_is_refused_in_words_and_stays_refused(counter, add):
    assert add("early", 1).json() == {"message": "It has been counted up."}
    add("a", 0)
    assert (add("early", 1).status_code, counter.count) == (409, 1)


def test_a_failure_of_the_server_does_not_use_up_an_id(counter, add):
    counter.failing = True
    assert add("a", 0).status_code == 507
    counter.failing = False
    assert add("a", 0).json() == 1


def test_a_kept_answer_is_only_for_those_with_the_token(add):
    add("a", 0)
    assert add("a", 0, token="wrong").status_code == 401
