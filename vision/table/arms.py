"""From which side the arm came that brought a card. On a pile that everybody shares, nothing else says whose it is."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from vision.geometry import Array, Quad, centre, length
from vision.table.motion import Motion
from vision.table.view import Point

_TURNS = np.linspace(0, 2 * np.pi, 36, endpoint=False)
_WAYS = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
_ALONG = np.linspace(0.7, 1.9, 7)
"""Card lengths from a card's middle: past its edge, and as far as the wrist."""
_REMEMBERED = 15.0
"""Seconds for which arms are remembered. Less loses the arm of a card that is read late."""
_STAYED = 1.2
"""Seconds of hiding a place, after which a hand has stayed on the card that it brought."""
_REACHES = 0.35
"""Seconds from hiding a place to laying a card there."""
_EARLIER = 0.8
"""Seconds before a card comes to rest at which its arm had yet to come. More takes in the last player's."""
_BEFORE = 0.5
"""Seconds before it from which its arm is the one in view. Less misses a card that is tossed."""
_AFTER = 0.1
"""The same after it. More takes in the next player's."""
_LINGERING = 0.1
"""How little an arm counts that lay there already. With none, a second card in a row has no arm."""
_UNMOVED = 0.15
"""The same for one that does not move."""
_WITHDRAWN = 0.3
"""The same for one that has gone as the card comes to rest. With none, a tossed card has no arm."""
_AN_ARM = 0.0005
"""The least evidence: that of a glimpse of fingers."""
_TWO_ARMS = 0.85
"""The share of the plainest arm's evidence at which another leaves it open whose card it is."""
_ANOTHER_WAY = 0.5
"""The cosine below which a direction is another arm's. More takes a wide sleeve for two."""
_THE_SAME_WAY = 0.8
"""The cosine above which directions are averaged. Less lets a neighbour's arm pull the result aside."""
_MOVING, _COVERED = 1, 2


class Arms:
    def __init__(self, motion: Motion) -> None:
        self._motion, self._seen = motion, deque[tuple[float, Array]]()

    def see(self) -> None:
        motion = self._motion
        self._seen.append((motion.t, _MOVING * motion.moving[::2, ::2] | _COVERED * motion.foreground[::2, ::2]))
        while self._seen[0][0] < motion.t - _REMEMBERED:
            self._seen.popleft()

    def way_to(self, quad: Quad, landed_between: tuple[float | None, float], others: Sequence[float]) -> Point | None:
        """A step of length 1 from the card along its arm, if one was seen. `others` are when cards landed there."""
        hidden_since, at_rest = landed_between
        if hidden_since is not None and at_rest - hidden_since > _STAYED:
            explained = any(hidden_since - _REACHES < t < at_rest for t in others)
            at_rest = at_rest if explained else hidden_since + _REACHES
        spots = (centre(quad) + _WAYS[:, None] * _ALONG[:, None] * length(quad)) / (2 * self._motion.shrink)
        x, y = np.clip(spots, 0, np.array(self._seen[0][1].shape[::-1]) - 1).astype(int).transpose(2, 0, 1)
        times, rays = np.array([t for t, _ in self._seen]) - at_rest, np.array([mask[y, x] for _, mask in self._seen])
        if not (during := (times >= -_BEFORE) & (times <= _AFTER)).any():
            return None
        covered, moving = rays & _COVERED > 0, rays[during] & _MOVING > 0
        earlier, then = (covered[np.abs(times - t).argmin()] for t in (-_EARLIER, 0))
        evidence = ((covered[during] * np.where(earlier, _LINGERING, 1)).mean(axis=2) ** 2).mean(axis=0)
        evidence *= (_UNMOVED + moving.mean(axis=2).max(axis=0)) * (_WITHDRAWN + then.mean(axis=1))
        cosines = _WAYS @ _WAYS[evidence.argmax()]
        if evidence.max() < _AN_ARM or evidence[cosines < _ANOTHER_WAY].max() > _TWO_ARMS * evidence.max():
            return None
        way = (evidence * (cosines > _THE_SAME_WAY)) @ _WAYS
        across, down = (way / np.linalg.norm(way)).round(2).tolist()
        return across, down
