from contextlib import closing

import pytest

from knuckle.table.store import Store
from knuckle.table.table import Table
from knuckle.table.teacher import LEAST_THROWS, Teacher
from knuckle_models.packs.pack import Pack
from tests.table.support import client, served, until
from tests.teach.support import edit_json, settle_throws


@pytest.fixture
def table(tmp_path):
    with closing(Store(tmp_path)) as store:
        table = Table(store)
        table.start("free", ["Ann"], {})
        yield table


def test_settled_throws_teach_a_pack_that_lasts_until_it_is_forgotten(table, tmp_path):
    changes = []
    with (
        closing(Teacher(table, tmp_path, steps=1)) as teacher,
        served(table, teacher=teacher) as url,
        client(url) as page,
    ):
        teacher.on_change = lambda: changes.append(len(teacher.packs_for("d6")))
        assert page.post("/api/page/teaching/start", json={}).status_code == 409
        settle_throws(table)
        assert page.get("/api/page/teaching").json()["throws"] >= LEAST_THROWS
        assert page.post("/api/page/teaching/start", json={}).status_code == 200
        assert page.post("/api/page/teaching/start", json={}).status_code == 409
        until(lambda: not teacher._thread.is_alive())
        assert page.get("/api/page/teaching").json()["outcome"]["used"]
        assert [pack.kinds for pack in Teacher(table, tmp_path).packs_for("d6")] == [["d6"]]
        assert page.post("/api/page/teaching/forget", json={}).status_code == 200
    assert changes == [1, 0]


def test_a_pack_that_did_worse_is_not_used(table, tmp_path, monkeypatch):
    monkeypatch.setattr(Teacher, "_knuckle", lambda *_: {"kind": "d6", "before": {}, "after": {}, "worse": True})
    settle_throws(table)
    with closing(Teacher(table, tmp_path)) as teacher:
        teacher.start()
    assert teacher.status()["outcome"]["used"] is False
    assert teacher.packs_for("d6") == []


def test_closing_the_table_stops_the_teaching(table, tmp_path):
    settle_throws(table)
    with closing(Teacher(table, tmp_path, steps=10**9)) as teacher:
        teacher.start()
    assert "error" in teacher.status()["outcome"]


def test_a_kind_that_a_pack_stands_in_for_is_not_offered(table, tmp_path, pack):
    edit_json(pack / "classifier/card.json", name="runes")
    edit_json(pack / "pack.json", kind="runes", plays_as="d6", mapping={str(n): n for n in range(1, 7)})
    assert Teacher(table, tmp_path, [Pack.load(pack)]).status()["kind"] is None
