"""Whether this computer keeps up with the table."""

import logging
from collections import deque
from statistics import median

from vision.capture.frames import FRAME_GAP

_SLOW, _QUICK_AGAIN = 1 / 6, 1 / 8
"""Seconds a look. Lower ones warn tables that are read well enough, and closer ones make the warning flicker."""
_LOOKS = 40
"""Fewer would take the finder's first searches for a slow computer, and more would warn later."""
_log = logging.getLogger(__name__)


class Pace:
    def __init__(self) -> None:
        self._took = deque([0.0] * _LOOKS, maxlen=_LOOKS)
        self.is_slow = False
        self.gap = FRAME_GAP
        """The seconds between the frames that are worth decoding. The newest is then at most half a look old."""

    def looked(self, seconds: float) -> None:
        """At a table where something moves: a still one is quick on any computer."""
        self._took.append(seconds)
        usual = median(self._took)
        self.gap, slow = max(FRAME_GAP, usual / 2), usual > (_QUICK_AGAIN if self.is_slow else _SLOW)
        if slow != self.is_slow:
            _log.debug("slow: %s, at %.3f s a look", slow, usual)
        self.is_slow = slow
