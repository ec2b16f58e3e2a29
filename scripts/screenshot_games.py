"""Save the table's page in every game, on a small phone both ways up and on a TV, as one sheet for each screen.

Usage: python -m scripts.screenshot_games FOLDER [SCENE...]
"""

import io
import os
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from knuckle.table.rig.stills import Stills
from knuckle.table.routes.uploads import Uploads
from knuckle.table.store import Store
from knuckle.table.table import Table
from tests.browser.chromium import SMALL_AND_LARGE, chromium
from tests.browser.scenes import SCENES, show
from tests.table.footage import reader_for
from tests.table.support import PATIENCE_S, served

SHEET_PX = 2250  # wide
SHOT_PX = 740  # the widest that one screenshot is on a sheet


def sheet_of(shots: list[Image.Image]) -> Image.Image:
    for shot in shots:
        shot.thumbnail((SHOT_PX, SHOT_PX))
    width, height = shots[0].width + 8, shots[0].height + 8
    across = SHEET_PX // width
    sheet = Image.new("RGB", (across * width, -(-len(shots) // across) * height), "white")
    for at, shot in enumerate(shots):
        sheet.paste(shot, (at % across * width, at // across * height))
    return sheet


def main(folder: str, *names: str) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    expect.set_options(timeout=1000 * PATIENCE_S)
    with tempfile.TemporaryDirectory() as data, closing(Store(Path(data))) as store, chromium() as browser:
        os.environ["KNUCKLE_CACHE"] = data
        table = Table(store)
        with served(table, uploads=Uploads(Stills(table, reader_for))) as url:
            for screen, settings in SMALL_AND_LARGE.items():
                with browser.new_context(**settings, reduced_motion="reduce") as context:
                    page, shots = context.new_page(), []
                    page.on("pageerror", print)
                    page.goto(url)
                    for name in names or SCENES:
                        show(name, table, page)
                        shots.append(Image.open(io.BytesIO(page.screenshot())))
                sheet_of(shots).save(Path(folder, f"{screen}.png"))


if __name__ == "__main__":
    main(*sys.argv[1:])
