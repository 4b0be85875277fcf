"""Whether a rest shows an earlier card of its name again, going by the picture alone.

Costs are in nats, against its being another card: below 0 it is more likely the same. A higher cost counts more moved
cards twice, and a lower one loses more twins. Love Letter's rules have the last word.
"""

import math
from collections.abc import Sequence

import numpy as np

from companion.games.sight import Sight
from vision.geometry import apart, centre, length, overlap, shared_area, turned

_SLID = -8.0
"""Its edge was seen to leave. More than a cheat costs, so that a nudge never passes for the play that was skipped."""
_SLID_FAR = -1.5
"""The same, if it went further than a nudge takes a card. Fingers that lay a twin beside it can hide just that edge."""
_RIM_WEIGHT = 1.25
"""What the log odds that a rim gives are multiplied by, so that the plainest twin is believed even in a cheat."""
_RIM_ODDS = -1.8
"""What is added to them, since piles are nudged more often than twins are squared."""
_RIM_AT_LEAST = -4.0
"""The furthest that a rim alone speaks for a nudge."""
_WITH_ANOTHER = -2.0
"""The same for any sign, if a card of a new name came under it: two at once hide the old one as a slide would."""
_NO_RIM = 2.7
"""It overlaps the old card, whose rim could not be judged."""
_GONE_NEAR = -4.5
"""The old card has just gone from about here."""
_GONE_TOSSED = -3.0
"""It has just gone from within a toss."""
_GONE_FAR = -0.7
"""It has just gone from elsewhere. Twins on other piles are as common as cards that are carried there."""
_GONE_LONG = 5.0
"""It went a while ago, and has most likely been pushed out of sight in its pile."""
_COVERED_NEAR = -0.5
"""Something hides the old card's place, within a toss. Or it has for a while, and the place may really be empty."""
_COVERED_FAR = 4.0
"""Something hides it elsewhere."""
_STRIP = {0.06: -4.0, 0.18: -2.0, 0.42: 4.0}
"""A part shows in the pile where the old card was, by the card lengths between them. A push moves a card little."""
_HANDLED = -0.5
"""The most for that if a hand stayed on the pile, and may have fanned it. More counts cards that were put back."""
_WITH_ITS_PILE = -2.0
"""The most if it came to rest with a known card on top. More finds plays in a pile that was slid along."""
_SLID_OUT = 2.0
"""The old card was under another, and this lies whole beside that."""
_ON_TOP = 9.0
"""This lies on a card that the old one was under."""
_BARED = 1.0
"""The same, but this was never seen well, or lies just as the old card did, which a push may have bared."""
_NEAR = 1.2
"""Card lengths within which a pile is tidied or put back."""
_A_NUDGE = 0.18
"""Card lengths by which a nudge moves a card's corners. More takes more twins for it."""
_A_PUSH = 0.7
"""Seconds that a nudge takes, or the laying of a card. A hand that stays for longer can do more, and hides more."""
_A_TOSS = 2.8
"""Card lengths within which a card is played towards the middle. More reaches the next player's pile."""
_UNMOVED = 0.03
"""Card lengths within which hardly any hand squares a twin that it has turned round, so that the rim says nothing."""
_SAME_POSE = 0.07
"""Card lengths within which no twin lands on a buried card by chance, unless the pile is squared."""
_SQUARED = 0.82
"""The overlap from which it is."""
_A_WHILE = 8.0
"""Seconds. A pile that is lifted to be counted comes back sooner."""
_NOTICED = 1.0
"""Seconds for which a card that has left may pass for being there, while an arm moves over its place."""


def cost_of_being(new: Sight, old: Sight, between: Sequence[Sight], brought_another: bool) -> float:
    """Of `new` being `old` again. `between` are the rests that were reported between the two."""
    if new.seen.track in old.laid_on or new.came_with(old):
        return math.inf
    distance, stays = math.dist(centre(new.quad), centre(old.quad)) / length(new.quad), _stays(old, new)
    overlaps = _away_for(old, new) <= 0 and shared_area(new.quad, old.quad) > 0
    if stays and not overlaps:
        return math.inf
    if new.seen.showing < 1:  # It was read from under another, so it has no rim.
        if distance < _NEAR:
            return _by_its_pose(new, old, between)
        return max(0, _by_its_absence(old, new, distance, stays))
    if overlaps and new.seen.stayed is not None and not any(_is_like_under(new, one) for one in between):
        cost = _by_the_rim(new.seen.stayed, new, old) + _GONE_NEAR * (old.gone_at is not None and not stays)
        return max(_WITH_ANOTHER if brought_another else _SLID, cost)
    covers = [one for one in between if old.seen.track in one.laid_on]
    # Whatever has become of those rests, a card does not pass from under another to on top of it.
    if {one.seen.card for one in covers} & {one.seen.card for one in between if one.seen.track in new.laid_on}:
        splayed = all(overlap(one.quad, old.quad) < _SQUARED for one in covers)
        return _BARED if new.seen.real < 1 or (splayed and apart(new.quad, old.quad) < _SAME_POSE) else _ON_TOP
    return _SLID_OUT if covers and stays else _by_its_absence(old, new, distance, stays)


def _away_for(old: Sight, new: Sight) -> float:
    return 0 if old.gone_at is None else new.seen.landed_between[1] - old.gone_at


def _by_its_pose(new: Sight, old: Sight, between: Sequence[Sight]) -> float:
    cost = round(float(np.interp(apart(new.quad, old.quad), list(_STRIP), list(_STRIP.values()))), 1)
    tops = (one for one in between if not one.is_strip and one.seen.landed_between[1] == new.seen.landed_between[1])
    if any(like < 0 for top in tops for like in top.likes.values()):
        return min(cost, _WITH_ITS_PILE)
    return cost if new.hidden_for < _A_PUSH else min(cost, _HANDLED)


def _by_its_absence(old: Sight, new: Sight, distance: float, stays: bool) -> float:
    if stays:
        return _NO_RIM
    if old.gone_at is None:
        return _COVERED_NEAR if distance < _A_TOSS or new.at - old.seen_at > _A_WHILE else _COVERED_FAR
    if _away_for(old, new) > _A_WHILE:
        return _GONE_LONG
    return _GONE_NEAR if distance < _NEAR else _GONE_TOSSED if distance < _A_TOSS else _GONE_FAR


def _stays(old: Sight, new: Sight) -> bool:
    """Whether the two were on the table together."""
    if old.gone_at is None and old.seen.state != "covered":
        return True
    swept_together = old.seen_at > new.at and (old.gone_at or math.inf) >= (new.gone_at or math.nan) - _NOTICED
    return swept_together or old.seen_at > new.at + _NOTICED


def _is_like_under(new: Sight, one: Sight) -> bool:
    lay_there = (one.gone_at or math.inf) >= new.at
    return one.seen.card == new.seen.card and lay_there and shared_area(new.quad, one.quad) > 0


def _by_the_rim(stayed: float, new: Sight, old: Sight) -> float:
    # A card whose halves are alike may be read either way up.
    if stayed and apart(turned(new.quad, 2), old.quad) < _UNMOVED:
        return _RIM_AT_LEAST
    if stayed == 1:
        return math.inf
    if not stayed:
        plain = _SLID if new.hidden_for < _A_PUSH else _RIM_AT_LEAST
        return plain if apart(new.quad, old.quad) < _A_NUDGE else _SLID_FAR
    return round(max(_RIM_AT_LEAST, _RIM_WEIGHT * math.log(stayed / (1 - stayed)) + _RIM_ODDS), 1)
