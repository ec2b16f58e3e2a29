"""Slips of the finger and of the network, and other things that players do to the table's page."""

import pytest
from playwright.sync_api import expect

from knuckle.web.tokens import Tokens
from tests.browser.scenes import caught_up, shows_move, tap, tap_faces
from tests.browser.tapping import tap_at_random
from tests.table.support import served, state, throw


@pytest.fixture
def url(table):
    with served(table) as url:
        yield url


@pytest.fixture
def pig(table):
    table.start("simple-pig", ["Ann", "Bob"], {})
    return table


def test_two_phones_tap_at_random_and_the_game_equals_the_taps_that_were_acknowledged(browser, table, url):
    counts = tap_at_random(browser, table, url, taps=40, seed=2)
    assert min(counts["made"], counts["double taps"], counts["requests or answers lost"]) > 0


def test_the_second_phone_to_enter_a_throw_is_told_and_an_old_sheet_spares_a_new_game(pig, url, visit):
    first, second = visit(url), visit(url)
    for page in first, second:
        tap(page, "Enter throw")
    tap_faces(first, "1")
    expect(second.locator(".sheet-top")).to_have_attribute("data-warning", "The game has moved on")
    tap_faces(second, "1")
    expect(second.locator("#toast")).to_have_text("The game has moved on, so that tap did nothing.")
    assert state(pig)["moves"] == ["1"]

    tap(second, "Misread")
    expect(second.locator(".faces")).to_be_visible()
    pig.rematch()
    pig.move("4")
    tap_faces(second, "6")
    expect(second.locator("#toast")).to_contain_text("Another game is on the table now")
    assert state(pig)["moves"] == ["4"]


def test_doesnt_count_under_a_bet_takes_the_bet_and_undo_brings_it_back(table, url, visit):
    table.start("craps", ["Ann"], {})
    moves = ["bet Ann pass 5", "3 3", "bet Ann odds 6 5"]
    for move in moves:
        table.move(move)
    page = visit(url)
    tap(page, "Doesn't count")
    shows_move(page, 2)
    assert state(table)["moves"] == moves[:2]
    tap(page, "Undo")
    expect(page.locator("#notices")).to_contain_text("Undone: taking out move 3 (bet Ann odds 6 5)")
    assert state(table)["moves"] == moves


def test_a_hold_that_is_tapped_while_the_table_is_down_is_played_once_it_is_back(pig, visit):
    throw(pig, 5)
    with served(pig) as url:
        page = visit(url)
        shows_move(page, 1)
    tap(page, "Hold")
    expect(page.locator("#toast")).to_contain_text("Not saved yet")
    with served(pig, port=int(url.rpartition(":")[2])):
        shows_move(page, 2)
    assert state(pig)["moves"] == ["5", "hold"]


def test_seven_tabs_all_follow_and_the_last_can_play(pig, url, visit):
    first = visit(url)
    tabs = [first, *(first.context.new_page() for _ in range(6))]
    for tab in tabs[1:]:
        tab.goto(url)
    throw(pig, 5)
    tap(tabs[-1], "Hold")
    for tab in tabs:
        shows_move(tab, 2)


def test_a_player_stays_one_after_the_watchers_link_the_voice_asks_for_a_tap_and_back_closes_a_sheet(pig, visit):
    tokens = Tokens("to-play", "to-watch")
    with served(pig, tokens=tokens) as url:
        page = visit(f"{url}/#token={tokens.play}")
        tap(page, "Voice")
        page.goto(f"{url}/#token={tokens.view}")
        expect(page.locator("#toast")).to_contain_text("you can still play")
        tap(page, "Let it speak")
        assert page.evaluate("spoken") == ["Voice on"]
        tap(page, "Rules")
        expect(page.locator("dialog")).to_contain_text("House rules in force")
        page.go_back()
        expect(page.locator("dialog")).to_be_hidden()
        expect(page.locator(".prompt")).to_have_text("Ann to throw")


def test_kept_dice_stay_on_the_pad(table, url, visit):
    table.start("ship-captain-crew", ["Ann", "Bob"], {})
    table.move("6 5 1 1 2")
    page = visit(url)
    tap(page, "Enter throw")
    tap_faces(page, "1")
    tap(page, "Clear")
    tap_faces(page, "4 3 3")
    shows_move(page, 2)
    assert state(table)["moves"][1] == "6 5 4 3 3"

    table.start("poker-dice", ["Ann", "Bob"], {})
    table.move("k k 9 10 j")
    caught_up(table, page)
    tap(page, "Enter throw")
    for king in page.get_by_label("Keep k").all():
        king.click()
    tap_faces(page, "a a q")
    shows_move(page, 2)
    assert state(table)["moves"][1] == "k k a a q"
