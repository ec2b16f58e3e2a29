"""What the page is told."""

from typing import Any

import cv2

from knuckle.labelling.assistant import Assistant
from knuckle.labelling.live import Live
from knuckle.labelling.session import Session, revision
from knuckle.labelling.worklist import Pile
from knuckle_models.runtime import Array
from knuckle_training.datasets import Picture
from knuckle_training.datasets.picture import Box
from knuckle_vision.media.resizing import shrink

View = dict[str, Any]

GRID_CROPS = 50
THUMB_PX = 160
THUMB_MARGIN = 1.3  # enough to show whether the box fits


def set_view(assistant: Assistant, live: Live | None) -> View:
    session = assistant.session

    def counts(kind: str, value: str | None) -> View:
        confirmed, proposed = (session.worklist.counts[Pile(kind, value, state)] for state in (True, False))
        return {"value": value, "confirmed": confirmed, "proposed": proposed}

    with session.lock:
        kinds = [
            {"name": kind, "classes": [counts(kind, value) for value in values], "no_value": counts(kind, None)}
            for kind, values in session.dataset.kinds.items()
        ]
        return {
            "name": session.dataset.folder.absolute().name.encode(errors="replace").decode(),
            "pictures": len(session.dataset),
            "waiting": len(session.worklist),
            "kind": assistant.pieces.partition(",")[0],
            "kinds": kinds,
            "can_undo": session.can_undo,
            "camera": live and {"trouble": live.trouble},
        }


def picture_view(picture: Picture) -> View:
    labels = [
        {name: getattr(label, name) for name in ("kind", "value", "box", "confirmed", "confidence")}
        for label in picture.labels
    ]
    plain = {name: getattr(picture, name) for name in ("id", "name", "width", "height", "contact", "confirmed")}
    return plain | {
        "labels": labels,
        "unboxed": [face.value for face in picture.unboxed],
        "revision": revision(picture),
    }


def grid_view(session: Session, pile: Pile, page: int) -> View:
    with session.lock:
        found = session.worklist.least_sure_in(pile, (page + 1) * GRID_CROPS + 1)[page * GRID_CROPS :]
    crops = [{"picture": picture.id, "name": picture.name, "box": label.box} for picture, label in found]
    return {"crops": crops[:GRID_CROPS], "more": len(crops) > GRID_CROPS}


def thumbnail(bgr: Array, box: Box) -> bytes:
    """A JPEG of the square round a box, as far as the picture goes."""
    left, top, right, bottom = box
    x, y, reach = (left + right) / 2, (top + bottom) / 2, max(right - left, bottom - top, 2) * THUMB_MARGIN / 2
    window = bgr[max(0, round(y - reach)) : round(y + reach), max(0, round(x - reach)) : round(x + reach)]
    return cv2.imencode(".jpg", shrink(window, min(1, THUMB_PX / max(window.shape))))[1].tobytes()
