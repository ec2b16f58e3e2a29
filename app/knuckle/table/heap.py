"""Keeps a table's memory from creeping up over an evening."""

import ctypes
import platform

_M_ARENA_MAX = -8  # from glibc's malloc.h


def share_one_heap() -> None:
    """Call it before any thread starts.

    glibc gives threads heaps of their own and seldom shrinks them, so each one that handles a picture stays larger.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
