"""Keeps a table's memory from creeping up over an evening."""

import ctypes
import platform

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # from glibc's malloc.h
FRAME_BYTES = 2**20  # and more


def keep_heap_small() -> None:
    """Call it before any thread starts.

    glibc seldom shrinks a heap. Left alone, it gives each thread its own, and fills them with the holes of old frames.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_ARENA_MAX, 1)
        libc.mallopt(_M_MMAP_THRESHOLD, FRAME_BYTES)
