"""Live pictures from a Pi camera, a webcam, a stream or a video file, behind one interface.

with open_camera("auto") as camera:
    while playing:
        try:
            frame = camera.read()
        except VideoEnded:
            break
        except CameraError as error:
            show(error)  # and read again: the camera reconnects by itself
"""

from knuckle_vision.cameras.camera import Camera
from knuckle_vision.cameras.errors import CameraError, VideoEnded
from knuckle_vision.cameras.sources import open_camera

__all__ = ["Camera", "CameraError", "VideoEnded", "open_camera"]
