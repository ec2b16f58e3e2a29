"""Lets a Pi camera find its exposure, white balance and focus, then holds them, so that a hand changes nothing.

This is logic over time with no I/O: each frame's metadata goes in, and controls to set come out.
"""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

Controls = dict[str, Any]

STEADY_S, STEADY_SHARE = 0.5, 0.02  # white balance has no flag, so it has settled once its gains stay this still
LONGEST_SETTLING_S = 6.0  # under a flickering lamp it may never settle
CONFIRM_S, CONFIRM_SHARE = 1.0, 0.05  # controls take some frames to arrive, and are rounded on the way
NEW_LIGHT_RATIO, NEW_LIGHT_S = 1.6, 5.0  # brighter or darker by this much for this long is a lamp and not a hand
LONGEST_EXPOSURE_US = 20_000  # longer smears rolling pieces into streaks
_AE_CONVERGED, _AF_MANUAL, _AF_CONTINUOUS, _AF_SCANNING, _AF_RANGE_FULL, _FLICKER_MANUAL = 2, 0, 2, 1, 2, 1


class Metering:
    """`available` names the controls that this camera has. Setting any other is an error."""

    def __init__(self, available: Collection[str], mains_hz: int) -> None:
        self._available, self._period_us = available, round(1e6 / (2 * mains_hz))
        self._lock: Controls | None = None
        self._since_s: float | None = None  # of the present state, settling or locked
        self._gains, self._steady_since_s = np.zeros(2), 0.0
        self._level: float | None = None
        self._usual_light_s = 0.0

    def automatic(self) -> Controls:
        """Start settling, with these controls."""
        self._lock = self._since_s = self._level = None
        return self._usable(
            {"ExposureTime": 0, "AnalogueGain": 0, "AwbEnable": True}  # 0 means automatic
            | {"AeFlickerMode": _FLICKER_MANUAL, "AeFlickerPeriod": self._period_us}
            | {"AfMode": _AF_CONTINUOUS, "AfRange": _AF_RANGE_FULL}
        )

    def update(self, time_s: float, metadata: Mapping[str, Any], level: float) -> Controls:
        """The controls to set now, usually none. `level` is the picture's mean grey."""
        if self._since_s is None:
            self._since_s = self._steady_since_s = time_s
        if self._lock is None:
            if not self._has_settled(time_s, metadata) and time_s - self._since_s < LONGEST_SETTLING_S:
                return {}
            self._lock, self._since_s = self._locked(metadata), time_s
            return self._lock
        if self._level is None:
            if time_s - self._since_s < CONFIRM_S:
                return {}
            if abs(metadata["ExposureTime"] / self._lock["ExposureTime"] - 1) > CONFIRM_SHARE:
                self._since_s = time_s
                return self._lock
            self._level = level
        if 1 / NEW_LIGHT_RATIO < (level + 5) / (self._level + 5) < NEW_LIGHT_RATIO:
            self._usual_light_s = time_s
        return self.automatic() if time_s - self._usual_light_s > NEW_LIGHT_S else {}

    def _has_settled(self, time_s: float, metadata: Mapping[str, Any]) -> bool:
        gains = np.array(metadata.get("ColourGains", (1, 1)))
        exposed = metadata.get("AeState") == _AE_CONVERGED or metadata.get("AeLocked")  # the name before libcamera 0.5
        if not exposed or metadata.get("AfState") == _AF_SCANNING or not np.allclose(gains, self._gains, STEADY_SHARE):
            self._gains, self._steady_since_s = gains, time_s
        return time_s - self._steady_since_s >= STEADY_S

    def _locked(self, metadata: Mapping[str, Any]) -> Controls:
        """A fixed exposure switches the camera's own flicker control off, so it is cut to whole flickers here."""
        found_us = metadata["ExposureTime"]
        flickers = min(found_us * 1.01, LONGEST_EXPOSURE_US) // self._period_us
        exposure_us = int(flickers * self._period_us or found_us)
        lock = {"ExposureTime": exposure_us, "AnalogueGain": metadata["AnalogueGain"] * found_us / exposure_us}
        if "ColourGains" in metadata:
            lock |= {"AwbEnable": False, "ColourGains": tuple(metadata["ColourGains"])}
        if "LensPosition" in metadata:
            lock |= {"AfMode": _AF_MANUAL, "LensPosition": metadata["LensPosition"]}
        return self._usable(lock)

    def _usable(self, controls: Controls) -> Controls:
        return {name: value for name, value in controls.items() if name in self._available}
