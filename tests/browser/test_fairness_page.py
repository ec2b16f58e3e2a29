"""The table's test for bias, in Chromium."""

from playwright.sync_api import expect

from knuckle.web.tokens import Tokens
from tests.table.support import served, throw


def opened(page):
    for label in "Menu", "Is it loaded?":
        page.get_by_role("button", name=label).click()
    return page.locator("dialog")


def test_someone_who_only_watches_sees_the_verdict_follow_the_throws(table, visit, look, screen):
    table.start("free", ["Ann"], {})
    with served(table, tokens=Tokens("to-play", "to-watch")) as url:
        page = visit(f"{url}/?token=to-watch", screen)
        sheet = opened(page)
        expect(sheet).to_contain_text("Too few throws to tell")
        for _ in range(20):
            table.move("1 2 3 4 5 6 1 2 3 4 5 6")
        table.move("1 1 1 3 4 4 4 4 4 5 5")
        expect(sheet).to_contain_text("No evidence of bias")
        expect(sheet).to_contain_text("could have missed")
        for _ in range(10):
            table.move("6 6 6 6 6 6")
        throw(table, [2, 3])
        expect(sheet).to_contain_text("Left out: 1 unsure reading")
        expect(sheet.locator(".verdict b")).to_have_text("Biased")
        expect(sheet.locator(".track.alarm")).to_have_count(1)
        assert "fair" not in sheet.inner_text().casefold()
        look(page, "fairness")
        with page.expect_download() as saved:
            page.get_by_role("button", name="Save as CSV").click()
        assert "game 1,6,100," in saved.value.path().read_text()


def test_two_sets_of_pigs_are_compared(table, visit, look):
    for razorbacks in 2, 16:
        table.start("free", ["Ann"], {"pieces": "pig"})
        for _ in range(15):
            table.move("side-dot side-plain " * 7 + "trotter trotter snouter" + " razorback" * razorbacks)
    with served(table) as url:
        page = visit(url)
        sheet = opened(page)
        expect(sheet).to_contain_text("only a reference")
        page.get_by_label("Compare with a past game").select_option("1")
        expect(sheet).to_contain_text("The two sets differ")
        expect(sheet.locator(".track")).to_have_count(12)
        look(page, "fairness-pigs")
