"""What a camera raises in place of a frame."""

from knuckle_vision.errors import InputError


class CameraError(InputError):
    """The camera gives no picture just now. The message is for people, and a later read may well succeed."""


class VideoEnded(CameraError):
    """A video file has no more frames, and every later read says so again. Catch it before CameraError."""


class CameraWaiting(CameraError):
    """No frame is due, and none has been missed. The message is whole sentences, which say what it waits for."""


class CameraCut(CameraError):
    """Nothing is wrong, but the next frame does not follow on from the last."""
