"""Frames in, readings out."""

import os

# With these on, Windows can take 20 seconds to open a webcam. OpenCV heeds this only if it is set before its import.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
