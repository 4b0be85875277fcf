"""Gives freed memory back to the system. glibc would keep all that the finder's widest look took, some 60 MB."""

import ctypes
import math
import platform
import time

_EVERY = 10.0
"""Seconds. Less costs CPU, as pages that are still needed must be fetched again."""


class Heap:
    def __init__(self) -> None:
        self._libc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
        self._trimmed_at = -math.inf

    def trim(self) -> None:
        """Call it at every frame."""
        if self._libc and time.monotonic() - self._trimmed_at > _EVERY:
            self._libc.malloc_trim(0)
            self._trimmed_at = time.monotonic()
