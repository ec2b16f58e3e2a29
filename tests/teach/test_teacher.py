"""The table learns as it plays. On the odd dice of these tests, the face with four pips counts as five."""

import shutil
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from knuckle.errors import Conflict
from knuckle.table.rig.pictures import pictures_of
from knuckle.table.store import Store
from knuckle.table.table import Table
from knuckle.table.teaching.teacher import Taught, Teacher
from knuckle_models.packs.pack import Pack, PackError
from knuckle_vision.reading import Contact, Reason, Status
from knuckle_vision.still.reader import Reader
from tests.table.support import client, question, served, until, view
from tests.teach.support import edit_json, throws
from tests.teach.tokens import SYMBOLS, draw_tokens

THREE_FOUR, FIVE_SIX, TWO_SIX, ONE_THREE, FOUR_FOUR = range(5)


@pytest.fixture
def table(tmp_path):
    with closing(Store(tmp_path)) as store:
        table = Table(store)
        table.start("free", ["Ann"], {})
        yield table


@pytest.fixture
def teacher(table, tmp_path):
    return Teacher(table, tmp_path, threads=1)


def picture(throw, turns=0):
    return np.ascontiguousarray(np.rot90(throws()[2 * throw][0], turns))


def sure_values(reader, bgr):
    reading = reader.read(bgr)
    return sorted(reading.values) if reading.status is Status.OK else None


def reads(teacher, throw, turns=0):
    teacher.catch_up()
    return sure_values(teacher.reader_for("d6"), picture(throw, turns))


def play(table, teacher, throw, turns=0, **changes):
    teacher.catch_up()
    reading = replace(teacher.reader_for("d6").read(bgr := picture(throw, turns)), **changes)
    table.see(reading, pictures_of(bgr, reading))


def answer(table, teacher, throw, move, turns=0):
    play(table, teacher, throw, turns, status=Status.UNSURE, reason=Reason.LOW_CONFIDENCE)
    table.answer(question(table)["arrival"], move)


def correct_last(table, move):
    table.edit("correct", view(table)["game"]["latest"]["key"], move)


def test_a_correction_mends_the_next_throw_and_leaves_the_others(table, teacher):
    for throw in FIVE_SIX, TWO_SIX, ONE_THREE, THREE_FOUR:
        play(table, teacher, throw)
    correct_last(table, "3 5")
    assert reads(teacher, THREE_FOUR, turns=1) == [3, 5]
    assert reads(teacher, FOUR_FOUR) in ([5, 5], None)
    assert [reads(teacher, throw, turns=1) for throw in (FIVE_SIX, TWO_SIX, ONE_THREE)] == [[5, 6], [2, 6], [1, 3]]


def test_a_lesson_outlasts_a_restart_and_serves_as_a_pack(table, teacher, tmp_path):
    answer(table, teacher, THREE_FOUR, "3 5")
    teacher.catch_up()
    assert reads(Teacher(table, tmp_path, threads=1), THREE_FOUR) == [3, 5]
    assert sure_values(Reader("d6", 1, [Pack.load(tmp_path / "taught/d6")]), picture(THREE_FOUR)) == [3, 5]


def test_undo_takes_a_lesson_back_and_redo_teaches_it_again(table, teacher):
    answer(table, teacher, THREE_FOUR, "3 5")
    assert reads(teacher, THREE_FOUR) == [3, 5]
    table.undo()
    assert (reads(teacher, THREE_FOUR), teacher.reader_for("d6").examiner.learners) == ([3, 4], {})
    table.redo()
    assert reads(teacher, THREE_FOUR) == [3, 5]


def test_one_correction_against_throws_that_stood_waits_for_a_second(table, teacher):
    for turns in range(3):
        play(table, teacher, THREE_FOUR, turns)
    correct_last(table, "3 5")
    assert [reads(teacher, THREE_FOUR, turns) for turns in range(4)] == [[3, 4]] * 4
    play(table, teacher, THREE_FOUR, 3)
    correct_last(table, "3 5")
    assert reads(teacher, THREE_FOUR, 3) != [3, 4]


def test_an_answer_that_would_spoil_a_settled_throw_is_not_learnt(table, teacher):
    answer(table, teacher, THREE_FOUR, "3 5")
    answer(table, teacher, THREE_FOUR, "3 2")
    assert reads(teacher, THREE_FOUR) == [3, 5]


def test_pigs_that_touch_teach_no_poses(table, teacher):
    table.start("pass-the-pigs", ["Ann", "Bob"], {})
    seen = throws()[0][1]
    pigs = tuple(replace(piece, kind="pig", value="trotter", guesses=()) for piece in seen.pieces)
    for move, taught in ("trotter trotter touching", 0), ("trotter trotter", 1):
        table.see(
            replace(seen, pieces=pigs, status=Status.UNSURE, reason=Reason.CONTACT, contact=Contact.APART),
            pictures_of(picture(0), seen),
        )
        table.answer(question(table)["arrival"], move)
        teacher.catch_up()
        assert teacher.taught().throws == taught


def test_a_running_table_learns_by_itself_until_it_is_told_to_forget(table, teacher, tmp_path):
    with teacher, served(table, teacher=teacher) as url, client(url) as page:
        answer(table, teacher, THREE_FOUR, "3 5")
        until(lambda: page.get("/api/page/teaching").json()["throws"] == 1)
        assert page.post("/api/page/teaching/forget", json={}, headers={"Knuckle-Seen": "99"}).status_code == 409
        assert reads(teacher, THREE_FOUR) == [3, 5]
        assert page.post("/api/page/teaching/forget", json={}).status_code == 200
        assert reads(teacher, THREE_FOUR) == [3, 4]
    assert reads(Teacher(table, tmp_path, threads=1), THREE_FOUR) == [3, 4]


def test_shown_symbols_count_as_the_faces_that_they_were_shown_for(teacher):
    shown = []
    for seed, (value, symbol) in enumerate([*enumerate(SYMBOLS, 1)] * 2):
        shown += teacher.show(draw_tokens(seed, [symbol] * 3)[0], None, str(value))
    assert len(shown) == 18
    for seed in range(100, 104):
        reading = teacher.reader_for("d6").read(draw_tokens(seed, [*SYMBOLS])[0])
        assert (reading.values, reading.status) == ([1, 2, 3], Status.OK)
    teacher.take_back(shown[0])
    assert teacher.taught().shown == 17


def test_it_wants_another_look_only_at_faces_that_it_would_not_know_again(teacher):
    shown = teacher.show(draw_tokens(0, ["tent"])[0], None, "1") + teacher.show(picture(FOUR_FOUR), None, "4")
    assert teacher.unsure_values(shown) == [1]


def test_an_empty_tray_a_strange_value_and_pieces_left_as_they_lay_are_refused(teacher):
    bgr = draw_tokens(0, ["tent"] * 2)[0]
    teacher.show(bgr, None, "1")
    for scene, value, words in (draw_tokens(0, [])[0], "2", "No piece"), (bgr, "7", "no such"), (bgr, "2", "just like"):
        with pytest.raises(Conflict, match=words):
            teacher.show(scene, None, value)
    assert teacher.taught().shown == 2


def test_a_damaged_pack_is_named_and_can_be_forgotten(table, teacher, tmp_path):
    teacher.show(picture(FOUR_FOUR), None, "5")
    (tmp_path / "taught/d6/examples/0001.jpg").write_bytes(b"")
    again = Teacher(table, tmp_path, threads=1)
    with pytest.raises(PackError, match=r"0001\.jpg.*Forget what was taught"):
        again.reader_for("d6")
    assert again.taught() == Taught(may_forget=True)
    again.forget()
    assert reads(again, FOUR_FOUR) == [4, 4]


def test_networks_that_the_release_adapted_here_are_used_until_they_are_forgotten(teacher, tmp_path, pack):
    edit_json(pack / "pack.json", format=1)
    edit_json(pack / "classifier/card.json", values=[6, 5, 4, 3, 2, 1])
    shutil.copytree(pack, tmp_path / "packs/d6")
    assert (reads(teacher, FOUR_FOUR), teacher.taught().may_forget) == ([3, 3], True)
    teacher.forget()
    assert reads(teacher, FOUR_FOUR) == [4, 4]
