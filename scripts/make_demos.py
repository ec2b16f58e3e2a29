"""Render the clips that `knuckle demo` scores. Needs the train extra. Usage: make_demos.py [NAME]..."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from knuckle.demos import DEMOS
from knuckle_training.render.film import Film
from knuckle_vision.reader import Reader
from knuckle_vision.recorder import Recorder

SIZE_WH, FPS = (720, 540), 24
DRAWN_WH = SIZE_WH[0] * 3 // 2, SIZE_WH[1] * 3 // 2  # shrinking smooths the edges
OINKER = None


def shrunk(bgr: np.ndarray) -> np.ndarray:
    return cv2.resize(bgr, SIZE_WH, interpolation=cv2.INTER_AREA)


def dice() -> Film:
    film = Film("d6", 2, seed=3, size_wh=DRAWN_WH)
    film.material = replace(film.material, colour=(0.96, 0.94, 0.88), layers=(), clear=0.0, ink=(0.08, 0.08, 0.1))
    return played(film, [(3, 4), (5, 6), (2, 6), (1, 3), (4, 4)])


def pigs() -> Film:
    film = Film("pig", 2, seed=1, size_wh=DRAWN_WH)
    throws = [("trotter", "side-dot"), ("razorback", "trotter"), ("razorback", "side-dot"), ("side-dot", "side-plain")]
    reader = Reader("pig", threads=1)

    def is_clear(touching: bool, bgr: np.ndarray) -> bool:
        """The demo shows how the game is scored, so it takes throws that raise no question."""
        reading = reader.read(shrunk(bgr), count=2)
        return reading.status == "ok" and reading.contact == ("touching" if touching else "apart")

    return played(film, [*throws, OINKER, ("razorback", "razorback")], is_clear)


def tali() -> Film:
    film = Film("astragalus", 4, seed=2, size_wh=DRAWN_WH)
    return played(film, [(3, 3, 4, 6), (1, 3, 4, 4), (3, 3, 3, 3), (1, 3, 4, 6)])


def played(film: Film, throws: list[tuple | None], suits: Callable[[bool, np.ndarray], bool] | None = None) -> Film:
    film.wait(0.5)
    for number, values in enumerate(throws):
        if number:
            film.collect()
        film.throw(values, values is OINKER, suits and partial(suits, values is OINKER))
        film.wait(1.4)
    return film


if __name__ == "__main__":
    for name in sys.argv[1:] or DEMOS:
        film = {"dice": dice, "pigs": pigs, "tali": tali}[name]()
        with Recorder(DEMOS[name].clip, FPS, quality=25, preset="slow") as recorder:
            for time_s, bgr in film.frames(FPS, noise=0):
                recorder.write(shrunk(bgr), time_s)
        print(f"{name}: {DEMOS[name].clip.stat().st_size // 1000} kB")
