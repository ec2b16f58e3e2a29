"""Ends with one line of advice unless every library that knuckle needs has a wheel for this Python.

It has to run on any Python, however old.
"""

import platform
import sys
import sysconfig

OLDEST, NEWEST, NEWEST_ON_INTEL_MACS = 11, 14, 13  # of Python 3; onnxruntime's wheels set the last two

on_intel_mac = sys.platform == "darwin" and platform.machine() == "x86_64"
newest = NEWEST_ON_INTEL_MACS if on_intel_mac else NEWEST
found = [platform.python_version()]
if sys.maxsize < 2**32:
    found.append("32-bit")
if sysconfig.get_config_var("Py_GIL_DISABLED"):
    found.append("free-threaded")
if platform.python_implementation() != "CPython":
    found.append(platform.python_implementation())

if len(found) > 1 or not (3, OLDEST) <= sys.version_info[:2] <= (3, newest):
    advice = "knuckle needs a 64-bit Python from 3.{} to 3.{}, and this is {}; name another in the PYTHON variable."
    sys.exit(advice.format(OLDEST, newest, ", ".join(found)))
