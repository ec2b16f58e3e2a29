"""`knuckle fairness`, on typed throws and on readings."""

import csv
import json
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from knuckle_rules import VALUES
from knuckle_rules.pieces import face_chances
from tests.app.running import APP, knuckle

EVEN = "1 2 3\n4 5 6\n" * 50
LOADED = EVEN + "6\n" * 80


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="throws.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return saved


@pytest.fixture
def result(saved):
    def result(text, *options, encoding="utf-8"):
        run = knuckle("fairness --json", saved(text, encoding=encoding), *options)
        assert (run.status, run.err) == (0, "")
        [row] = run.rows
        return row

    return result


def seen(row):
    return {value: count for value, count in row["counts"].items() if count}


def reading(*values, at=None, kind="d6", **details):
    boxes = [[left, 0, left + 50, 50] for left in at or range(0, 100 * len(values), 100)]
    pieces = [{"kind": kind, "value": value, "box": box} for value, box in zip(values, boxes, strict=True)]
    return json.dumps({"file": "a.mp4", "time_s": 1.0, "status": "ok", "pieces": pieces} | details) + "\n"


@pytest.mark.parametrize(
    ("text", "verdict"), [("", "too-few"), ("3 4", "too-few"), (EVEN, "no-evidence"), (LOADED, "biased")]
)
def test_no_verdict_clears_a_die(saved, result, text, verdict):
    assert result(text)["verdict"] == verdict
    told = knuckle("fairness", saved(text)).out
    assert "fair" not in told.casefold()
    assert ("could have missed" in told) == bool(text)


@pytest.mark.parametrize("kind", VALUES)
def test_every_kind_is_tested_against_its_own_shares(result, kind):
    text = "".join(f"{value}\n" * round(600 * chance) for value, chance in face_chances(kind).items())
    row = result(text, "--pieces", kind.upper())
    assert (row["verdict"], list(row["counts"])) == ("no-evidence", list(map(str, VALUES[kind])))
    assert any("only a reference" in note for note in row["notes"]) == (kind in ("pig", "astragalus"))
    assert result(text + f"{VALUES[kind][0]}\n" * 300, "--pieces", kind)["verdict"] == "biased"


def test_throws_come_through_a_pipe():
    assert json.loads(CliRunner().invoke(APP, ["fairness", "--json"], input=EVEN).stdout)["total"] == 300


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_files_from_windows_read_as_clean_ones(result, encoding):
    row = result("Leaning Jowler\tSIDE-DOT\r\n\r\ntrotter;Trotter\r\n", "--pieces", "pig", encoding=encoding)
    assert seen(row) == {"leaning-jowler": 1, "side-dot": 1, "trotter": 2}
    assert seen(result(reading(2).replace("\n", "\r\n"), encoding=encoding)) == {"2": 1}


def test_edits_are_carried_out_and_decisions_passed_over(result):
    row = result('1\nhold\n2\nundo\n3 3\ncorrect 1 6\ninsert 1 5\n4\ndelete 5\nbet "Mary Jo" pass 5\n2 # unsure')
    assert (seen(row), row["left_out"]) == ({"3": 2, "5": 1, "6": 1}, {"unsure": 1})


def test_pigs_in_contact_are_left_out(result):
    row = result("touching\ntrotter snouter touching\ntrotter razorback", "--pieces", "pig")
    assert (row["total"], row["left_out"]) == (2, {"contact": 2})


def test_a_game_leaves_out_the_throws_that_list_kept_dice(result):
    moves = "a a k 10 9\na a a q j\nhold\n9 9 9 j q\n"
    assert "--game" in result(moves, "--pieces", "poker")["notes"][-1]
    row = result(moves, "--game", "poker-dice", "--players", "Ann,Bob")
    assert (row["counts"]["a"], row["total"], row["left_out"]) == (2, 10, {"rethrow": 1})


def test_unsure_readings_are_left_out_and_counted_and_their_effect_is_told(result):
    text = reading(1, 2, 3, 4, 5, 6) * 20 + reading(6, status="unsure") * 60
    row = result(text + reading(status="error") + reading(status="empty") + '{"game": "pig", "players": []}')
    assert (row["total"], row["left_out"]) == (120, {"unsure": 60, "error": 1})
    assert (row["verdict"], row["verdict_with_guesses"]) == ("no-evidence", "biased")


def test_a_die_left_lying_in_a_video_is_counted_once(result):
    row = result(reading(6, 1, at=(0, 100)) + reading(6, 2, at=(1, 300)) + reading(6, 3, at=(0, 500), file="b.mp4"))
    assert (seen(row), row["left_out"]) == ({"1": 1, "2": 1, "3": 1, "6": 2}, {"kept": 1})


def test_readings_give_their_kind_and_a_mixed_file_is_sifted(result):
    assert result(reading("trotter", kind="pig"))["pieces"] == "pig"
    row = result(reading(4, kind="d4") + reading(5, 6), "--pieces", "d4")
    assert (seen(row), row["left_out"]) == ({"4": 1}, {"other-kind": 2})


def test_two_sets_are_compared_plotted_and_listed_with_their_names_as_text(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = saved(LOADED * 3, "=1+1").name, saved(EVEN * 3, "<b>&.txt").name
    [row] = knuckle("fairness --json --csv out.csv --plot out.svg", first, "--against", second).rows
    assert (row["comparison"]["verdict"], row["against"]["verdict"]) == ("different", "no-evidence")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [(each["set"], each["count"]) for each in rows[5:7]] == [("'=1+1", "390"), (second, "150")]
    assert float(rows[5]["expected"]) < float(rows[5]["low"]) < float(rows[5]["share"]) < float(rows[5]["high"])
    assert second in "".join(ElementTree.parse(tmp_path / "out.svg").getroot().itertext())
    assert "The first set lands more often on 6" in knuckle("fairness", first, "--against", second).out


@pytest.mark.parametrize(
    ("text", "options", "status", "cause"),
    [
        ("1\n\n7", "", 1, "line 3: '7' is not a face of a d6"),
        ("trotter", "", 1, "give --pieces pig"),
        ("touching", "", 1, "give --pieces pig"),
        ("troter", "--pieces pig", 1, "Did you mean trotter"),
        ("undo", "", 1, "line 1: There is no move to undo"),
        ("1\ndelete 2", "", 1, "line 2: There is no move 2"),
        ("\x01\x02\x03", "", 1, "not a text file"),
        (reading(1) + reading(2)[:30], "", 1, "is not whole JSON"),
        ("[1, 2]", "", 1, "is not a reading"),
        ('{"status": "ok", "pieces": [3]}', "", 1, "is not a reading"),
        (reading(9), "", 1, "'9' is not a face of a d6"),
        (reading(1), "--pieces pig", 1, "none of pig"),
        (reading(1) + reading(1, kind="d4"), "", 1, "Choose with --pieces"),
        ("1", "--against missing.txt", 1, "Cannot read missing.txt"),
        ("1", "--csv .", 1, "cannot be written"),
        ("1", "--pieces d20", 2, "No shares are known"),
        ("1", "--pieces d6,d4", 2, "one kind of piece at a time"),
        ("1", "--plot out.png", 2, ".svg"),
        ("1", "--csv throws.txt", 2, "would overwrite"),
        ("1", "--against throws.txt", 2, "with itself"),
        ("1", "--players Ann", 2, "need a game"),
        (reading(1), "--game free", 2, "typed moves"),
    ],
)
def test_bad_input_gets_one_message_that_names_the_cause(saved, tmp_path, monkeypatch, text, options, status, cause):
    monkeypatch.chdir(tmp_path)
    run = knuckle(f"fairness --json {options}", saved(text).name)
    assert (run.status, run.out, len(run.err.splitlines())) == (status, "", 1)
    assert cause in run.err
