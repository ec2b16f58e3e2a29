"""Use real dice in a game of your own: each throw of two dice hits on 8 or more.

python examples/roll_to_hit.py        # the first camera; or give a stream's URL, a video file or demo
"""

import sys

import knuckle

TO_HIT = 8

for reading in knuckle.watch(sys.argv[1] if sys.argv[1:] else "auto", pieces="d6", count=2):
    if reading.status == "ok":
        total = sum(map(int, reading.values))
        print(f"{total}: {'a hit!' if total >= TO_HIT else 'a miss'}", flush=True)
    else:
        print(f"Throw again ({reading.reason})", flush=True)
