"""The table's offer to teach, in Chromium."""

from contextlib import closing

from playwright.sync_api import expect

from knuckle.table.teacher import Teacher
from tests.table.footage import projected
from tests.table.support import served
from tests.teach.support import settle_throws

BEFORE, AFTER = {"pieces": 6, "pieces_right": 5}, {"pieces": 6, "pieces_right": 3}


def test_the_menu_offers_teaching_once_enough_throws_are_settled(table, tmp_path, visit, look, monkeypatch):
    monkeypatch.setattr(Teacher, "_knuckle", lambda *_: {"kind": "d6", "before": BEFORE, "after": AFTER, "worse": True})
    table.start("free", ["Ann"], {})

    def offer(page):
        for label in "Menu", "Teach your pieces":
            page.get_by_role("button", name=label).click()
        return page.get_by_role("button", name="Teach", exact=True)

    with (
        closing(Teacher(table, tmp_path)) as teacher,
        projected(table, tmp_path) as projector,
        served(table, projector.camera_loop, teacher=teacher) as url,
    ):
        page = visit(url)
        expect(offer(page)).to_be_disabled()
        page.get_by_role("button", name="Close").click()
        settle_throws(table)
        offer(page).click()
        expect(page.locator("dialog")).to_contain_text("5 of 6 before, 3 of 6 after")
        expect(page.locator("dialog")).to_contain_text("nothing has changed")
        look(page, "teaching")
