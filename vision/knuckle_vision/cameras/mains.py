"""How fast the room's lamps flicker. A Pi camera cannot measure that, so it is taken from the time zone."""

import os
from pathlib import Path

from knuckle_vision.errors import InputError

MAINS_VARIABLE = "KNUCKLE_MAINS_HZ"
_AT_60_HZ = (
    "America/",
    "US/",
    "Canada/",
    "Pacific/Honolulu",
    "Asia/Seoul",
    "Asia/Taipei",
    "Asia/Manila",
    "Asia/Riyadh",
)
_BUT_AT_50_HZ = ("Argentina", "Asuncion", "Barbados", "Jamaica", "La_Paz", "Montevideo", "Santiago")


def mains_hz() -> int:
    stated = os.environ.get(MAINS_VARIABLE, "").strip()
    if stated in ("50", "60"):
        return int(stated)
    if stated:
        raise InputError(f"{MAINS_VARIABLE} is {stated!r}; set it to 50 or 60")
    zone = os.environ.get("TZ") or str(Path("/etc/localtime").resolve())
    return 60 if any(name in zone for name in _AT_60_HZ) and not any(name in zone for name in _BUT_AT_50_HZ) else 50
