"""Count the faces in some photos, leaving out the photos that knuckle is unsure of.

python examples/count_faces.py docs/samples/dice.jpg
"""

import sys
from collections import Counter

from PIL import Image

import knuckle

faces: Counter[int | str] = Counter()
for path in sys.argv[1:]:
    with Image.open(path) as photo:
        reading = knuckle.read(photo, pieces="d6")
    if reading.status == "unsure":
        print(f"{path} is left out: {reading.reason}")
    else:
        faces.update(reading.values)

for face, times in sorted(faces.items()):
    print(f"{face}: {'#' * times} {times}")
