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
LATE_FOCUS_S, STEADY_DIOPTRES = 3.0, 0.1  # what first gives the lens something to focus on may be a passing hand
_AE_CONVERGED, _FLICKER_MANUAL = 2, 1
_AF_MANUAL, _AF_CONTINUOUS, _AF_RANGE_FULL = 0, 2, 2
_AF_SCANNING, _AF_FOCUSED = 1, 2


class Metering:
    """`available` names the controls that this camera has. Setting any other is an error."""

    def __init__(self, available: Collection[str], mains_hz: int) -> None:
        self._available, self._period_us = available, round(1e6 / (2 * mains_hz))
        self._lock: Controls | None = None
        self._since_s: float | None = None  # of the present state, settling or locked
        self._gains, self._steady_since_s = np.zeros(2), 0.0
        self._level: float | None = None
        self._usual_light_s = 0.0
        self._dioptres, self._focused_since_s = 0.0, 0.0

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
            self._since_s = self._steady_since_s = self._focused_since_s = time_s
        focused_s = self._time_in_focus_s(time_s, metadata)
        if self._lock is None:
            if not self._has_settled(time_s, metadata) and time_s - self._since_s < LONGEST_SETTLING_S:
                return {}
            self._lock, self._since_s = self._locked(metadata), time_s
            if metadata.get("AfState") == _AF_FOCUSED:  # on plain felt it fails, and leaves the lens anywhere
                self._lock |= self._locked_focus(metadata)
            return self._lock
        if "AfMode" not in self._lock and focused_s >= LATE_FOCUS_S and (focus := self._locked_focus(metadata)):
            self._lock = self._lock | focus
            return focus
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
        return self._usable(lock)

    def _time_in_focus_s(self, time_s: float, metadata: Mapping[str, Any]) -> float:
        """How long the camera has reported success with its lens in one place."""
        dioptres = metadata.get("LensPosition", 0.0)
        if metadata.get("AfState") != _AF_FOCUSED or abs(dioptres - self._dioptres) > STEADY_DIOPTRES:
            self._dioptres, self._focused_since_s = dioptres, time_s
        return time_s - self._focused_since_s

    def _locked_focus(self, metadata: Mapping[str, Any]) -> Controls:
        if "LensPosition" not in metadata:
            return {}
        return self._usable({"AfMode": _AF_MANUAL, "LensPosition": metadata["LensPosition"]})

    def _usable(self, controls: Controls) -> Controls:
        return {name: value for name, value in controls.items() if name in self._available}
