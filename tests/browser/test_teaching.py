"""Meet your pieces, and Forget what was taught, in Chromium."""

from playwright.sync_api import expect

from knuckle.table.teaching.teacher import Teacher
from tests.table.footage import projected
from tests.table.support import served, state, until
from tests.teach.tokens import SYMBOLS, draw_tokens


def test_symbol_dice_are_met_played_with_and_forgotten(table, tmp_path, visit, look):
    table.start("free", ["Ann"], {})
    with (
        Teacher(table, tmp_path, threads=1) as teacher,
        projected(table, tmp_path, teacher.reader_for) as projector,
        served(table, projector.camera_loop, teacher=teacher) as url,
    ):
        projector.linger(empty := draw_tokens(0, [])[0], 1)
        page = visit(url)

        def tap(*labels):
            for label in labels:
                page.get_by_role("button", name=label).click()

        expect(page.get_by_role("button", name="Meet your pieces")).to_be_visible()
        look(page, "meeting-offer")
        tap("Meet your pieces", "They lie like this")
        expect(page.get_by_role("alert")).to_contain_text("No piece was found")
        for value, symbol in enumerate(SYMBOLS, 1):
            projector.linger(draw_tokens(value, [symbol] * 3)[0], 1)
            tap("They lie like this")
            expect(page.locator(".met")).to_contain_text(f"Learnt as {value}")
        expect(page.locator(".met img")).to_have_count(3)
        look(page, "meeting")
        tap("Take back piece 3")
        expect(page.locator(".met img")).to_have_count(2)
        while "knows your pieces" not in (task := page.locator(".task").text_content()):
            tap("Skip")  # the other three faces, and any second round
            expect(page.locator(".task")).not_to_have_text(task)
        look(page, "meeting-done")
        page.locator("dialog").get_by_role("button", name="Play").click()
        until(lambda: not state(table)["paused"])
        assert state(table)["moves"] == []

        projector.linger(empty, 1)
        projector.linger(draw_tokens(100, ["cross", "tent"])[0])
        assert state(table)["moves"] == ["2 3"]
        tap("Menu", "Your pieces")
        expect(page.locator("dialog")).to_contain_text("8 pieces that you showed it")
        look(page, "taught")
        tap("Forget what was taught", "Forget it")
        until(lambda: not teacher.taught().may_forget)
