import cv2
import numpy as np

from knuckle_models.card import SHIPPED
from knuckle_models.runtime import Network
from knuckle_models.segmenter import CENTRE, HAND
from knuckle_training.datasets import By, DataSet, Label, Picture
from knuckle_training.teach.networks import new_kind
from tests.app.running import knuckle
from tests.teach.tokens import SYMBOLS, draw_tokens


def token_set(folder, count):
    dataset = DataSet.open(folder, create=True)
    for seed in range(count):
        symbols = np.random.default_rng(seed).permutation([*SYMBOLS]).tolist()
        bgr, boxes = draw_tokens(seed, symbols)
        labels = tuple(Label("tokens", symbol, box, By.PERSON) for symbol, box in zip(symbols, boxes, strict=True))
        dataset.add(bgr, Picture(f"{seed}.jpg", labels, confirmed=True))
    return folder


def test_a_new_kind_is_found_and_read_and_plays_as_a_shipped_one(tmp_path, monkeypatch):
    monkeypatch.setattr(new_kind, "BATCH", 16)
    monkeypatch.setattr(new_kind, "FINDING_SHARE", 1.0)  # a quarter of so few steps does not find every token
    tokens, pack = token_set(tmp_path / "set", 12), tmp_path / "pack"
    command = "teach --json --threads 1 --steps 60 --as d6 --map bolt=6 --map cross=1 --map tent=1 --out"
    [result] = knuckle(command, pack, tokens).rows
    assert (result["adapted"], result["before"]) == (False, None)
    assert result["after"]["pieces_right"] >= 5

    bgr, _ = draw_tokens(99, ["bolt", "tent", "cross"])
    cv2.imwrite(str(photo := tmp_path / "new.png"), bgr)
    assert knuckle("read --json --pieces tokens --pack", pack, photo).throws == [["bolt", "cross", "tent"]]
    assert knuckle("read --json --pack", pack, photo).throws == [[1, 1, 6]]
    assert knuckle("eval --json --pieces d6 --pack", pack, tokens).rows[0]["confusion"]["rows"][:2] == ["1", "6"]

    taught, shipped = (Network(folder / "segmenter", 1)(bgr[None])[0][0] for folder in (pack, SHIPPED))
    assert np.allclose(taught[HAND], shipped[HAND], atol=1e-3)
    assert not np.allclose(taught[CENTRE], shipped[CENTRE], atol=0.1)

    [again] = knuckle("teach --json --threads 1 --steps 1 --pack", pack, "--out", pack, tokens).rows
    assert again["adapted"]
    assert knuckle("read --json --pack", pack, photo).throws == [[1, 1, 6]]
