"""Times how soon `knuckle label` brings up the next picture, with 1,000 and with 10,000 pictures in the set.

Run it with the Python that knuckle is installed in, with the test extra. A step accepts a picture over HTTP, which
saves it to disk, and downloads the next. The two servers take turns, so that both meet the same load.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

import cv2
import httpx
import numpy as np

from knuckle_training.datasets import By, DataSet, Label, Picture

SIZES = (1_000, 10_000)
STEPS = 300
PICTURE_WH = (160, 120)  # small, so that the time to send a picture does not hide the time to find it
KNUCKLE = [sys.executable, "-c", "from knuckle.cli import main; main()"]


def make_set(folder: Path, size: int) -> None:
    dataset, chance = DataSet.open(folder, create=True), np.random.default_rng(size)
    with mock.patch.object(os, "fsync"):  # only while making it
        for number in range(size):
            bgr = cv2.resize(chance.integers(0, 256, (6, 8, 3), np.uint8), PICTURE_WH)
            boxes = [(left, 40, left + 30, 70) for left in (20, 90)]
            labels = tuple(Label("d6", str(chance.integers(1, 7)), box, By.MODEL, chance.random()) for box in boxes)
            dataset.add(bgr, Picture(f"{number}.jpg", labels, sureness=chance.random()))


@contextmanager
def served(folder: Path) -> Iterator[httpx.Client]:
    command = [*KNUCKLE, "label", str(folder), "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = next(line.split()[-1] for line in process.stdout or () if line.startswith("Label at "))
            with httpx.Client(base_url=f"{url}api/", trust_env=False, timeout=60) as client:
                yield client
        finally:
            process.terminate()


def step(client: httpx.Client, picture: dict[str, Any]) -> dict[str, Any]:
    answer = client.post(f"pictures/{picture['id']}", json={"do": "accept"})
    following: dict[str, Any] = answer.raise_for_status().json()["picture"]
    client.get(f"pictures/{following['id']}/file").raise_for_status()
    return following


def main() -> None:
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        clients, opening_s = {}, {}
        for size in SIZES:
            make_set(root / str(size), size)
            started_s = time.process_time()
            DataSet.open(root / str(size))
            opening_s[size] = time.process_time() - started_s
            clients[size] = stack.enter_context(served(root / str(size)))
        pictures = {size: client.get("next").json()["picture"] for size, client in clients.items()}
        times_ms: dict[int, list[float]] = {size: [] for size in SIZES}
        for _ in range(STEPS):
            for size, client in clients.items():
                started_s = time.perf_counter()
                pictures[size] = step(client, pictures[size])
                times_ms[size].append(1000 * (time.perf_counter() - started_s))
    print("Pictures  Median, ms  9 in 10, ms  Opening the set, CPU s")
    for size, times in times_ms.items():
        median, most = statistics.median(times), statistics.quantiles(times, n=10)[-1]
        print(f"{size:8,}  {median:10.1f}  {most:11.1f}  {opening_s[size]:22.2f}")


if __name__ == "__main__":
    main()
