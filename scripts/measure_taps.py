"""Two phones tap at random on bad Wi-Fi, and the game must equal the taps that were acknowledged.

Usage: python -m scripts.measure_taps [TAPS [SEED]]
"""

import sys
import tempfile
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect

from knuckle.table.store import Store
from knuckle.table.table import Table
from tests.browser.chromium import chromium
from tests.browser.tapping import tap_at_random
from tests.table.support import PATIENCE_S, served


def main(taps: int = 1000, seed: int = 1) -> None:
    expect.set_options(timeout=1000 * PATIENCE_S)
    with tempfile.TemporaryDirectory() as data, closing(Store(Path(data))) as store, chromium() as browser:
        table = Table(store)
        with served(table) as url:
            counts = tap_at_random(browser, table, url, taps, seed)
    print("The game always equalled the acknowledged taps.")
    print(", ".join(f"{name} {count}" for name, count in counts.items()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
