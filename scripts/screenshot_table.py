"""Take docs/images/table.png from `knuckle play --camera demo`. Usage: python -m scripts.screenshot_table"""

import io
from pathlib import Path

from PIL import Image

from tests.browser.chromium import chromium
from tests.table.support import PATIENCE_S, playing

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "table.png"
VIEWPORT = {"width": 1280, "height": 720}
MOVE = 4  # Ann has banked, and Bob has points at stake
SETTLE_MS = 700  # for the live picture to catch up with the score


def main() -> None:
    with chromium() as browser, playing("--threads", 1, camera="demo") as (_, url):
        page = browser.new_page(viewport=VIEWPORT)
        page.goto(url)
        page.locator(f"[data-move='{MOVE}']").wait_for(timeout=1000 * PATIENCE_S)
        page.wait_for_timeout(SETTLE_MS)
        shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    palette = shot.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=4)
    shot.quantize(palette=palette).save(PICTURE, optimize=True)  # only a given palette is dithered
    print(f"{PICTURE.name}: {PICTURE.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
