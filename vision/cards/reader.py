"""Reads the cards in a picture: finds them, names them, and peels a spread from its top card down."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.capture.corrections import is_grey
from vision.cards.deck import Deck
from vision.cards.finder import CONFIDENT, Find, Finder
from vision.cards.hole_card import read_hole_card
from vision.cards.naming import LEAST_SHOWING, NAMED, Namer, Sighting
from vision.cards.pose_search import PoseSearch
from vision.cards.sift_proposals import SiftProposals
from vision.cards.template_search import TemplateSearch
from vision.geometry import Array, Box, Picture, Quad, area, bounds, grown, length, overlap, shared_area

_SLACK = 0.15
_MOST_STEPS = 60
_FAINT_FINDS = 3
"""A checked cloth is full of boxes that might be cards, and only this many of them are puzzled over."""
_SURE = 0.8
"""The likeness from which a fit needs no second opinion."""
_PLAUSIBLE = 0.72
"""The likeness that is asked of what hardly looks like a card to the finder."""


def _bar(seen: Sequence[Sighting]) -> float:
    """The likeness that a strip needs: with fewer pixels to disagree, it must do nearly as well as its top card."""
    return max(_PLAUSIBLE, max((one.likeness for one in seen), default=0) - _SLACK)


def without(mask: Array, box: Box, quads: Sequence[Quad], margin: float = 1.04) -> Array:
    """The mask, which fills `box`, less these cards."""
    rest = mask.copy()
    for quad in quads:
        cv2.fillConvexPoly(rest, np.round(grown(quad, margin) - box[:2] - 0.5).astype(np.int32), 0)
    return rest


class Reader:
    def __init__(self, finder: Finder, deck: Deck) -> None:
        self.finder, self.namer = finder, Namer(deck)
        self.strips, self._underneath = SiftProposals(self.namer), TemplateSearch(self.namer)
        self.poses, self.deck = PoseSearch(self.namer), deck
        self._twin: Reader | None = None
        self._grey = False

    def suited_to(self, picture: Picture) -> "Reader":
        """A picture with no colour is compared with a deck that has none."""
        if is_grey(picture) == self._grey:
            return self
        if self._twin is None:
            grey = np.full((3, 3), (0.114, 0.587, 0.299))
            pictures = {card: [cv2.transform(one, grey) for one in some] for card, some in self.deck.pictures.items()}
            self._twin = Reader(self.finder, replace(self.deck, pictures=pictures))
            self._twin._grey, self._twin._twin, self._twin.poses = True, self, PoseSearch(self._twin.namer, grey=True)
        return self._twin

    def read_photo(self, photo: Picture) -> list[Sighting]:
        """Every card in a photo, top cards first."""
        finds = self.finder.find_in_photo(photo, least=0.3)
        seen = self.name_finds(photo, finds, _FAINT_FINDS)
        named = [one for one in seen if one.card]
        strips = [find for find in finds if find.covered and not _explained(find.quad, named)]
        if named and strips:
            box = bounds(np.concatenate([find.quad for find in strips]), photo.shape, 4)
            mask = np.zeros((box[3] - box[1], box[2] - box[0]), np.uint8)
            mask = 1 - without(1 - mask, box, [find.quad for find in strips], 1.15)
            named = self.peel(photo, box, mask, named)
        # A lone card that fits poorly, or not at all, may be held close to the lens and so be seen in perspective.
        lone = len(named) < 2 and sum(find.confidence >= CONFIDENT for find in finds) < 2
        if lone and all(one.likeness < _SURE for one in named) and (close := self.read_hole_card(photo)).card:
            named = [close]
        strangers = [find for find in finds if find.confidence >= CONFIDENT and not _explained(find.quad, named)]
        return named + [Sighting(None, find.quad, find.confidence) for find in strangers]

    def read_hole_card(self, photo: Picture, thorough: bool = True) -> Sighting:
        return read_hole_card(self.finder, self.namer, self.poses, photo, thorough)

    def name_finds(
        self, picture: Picture, finds: list[Find], patience: int = 0, persist: bool = True
    ) -> list[Sighting]:
        """The named cards among the finds, top cards first, and then those that are surely cards but have no name.

        Other sizes and angles are tried if it may `persist`: for each sure find, and for `patience` faint ones.
        """
        tried: list[tuple[Find, Sighting]] = []
        faint = 0
        for find in sorted(finds, key=lambda find: find.covered):
            sure = [one for _, one in tried if one.likeness > _SURE]
            if not any(shared_area(find.quad, one.quad) > 0.7 * area(find.quad) for one in sure):
                faint += find.confidence < CONFIDENT
                worth_it = not find.covered and (find.confidence >= CONFIDENT or faint <= patience)
                tried.append((find, self.namer.name(picture, find.quad, persist and worth_it)))
        seen: list[Sighting] = []
        # Of overlapping cards the top one matches best, and the others are judged by what it leaves.
        for find, one in sorted(tried, key=lambda pair: -pair[1].likeness):
            covers = [above.quad for above in seen if shared_area(above.quad, one.quad) > 0.06 * area(one.quad)]
            if one.card and covers:
                one = self.namer.choose(picture, self.namer.fit(picture, one, covers), covers)
            bar_in_the_open = NAMED if find.confidence >= CONFIDENT else _PLAUSIBLE
            if one.card and one.likeness >= (_bar(seen) if covers else bar_in_the_open):
                seen.append(one)
        for find, one in tried:
            if not one.card and not find.covered and find.confidence >= CONFIDENT and not _explained(find.quad, seen):
                seen.append(replace(one, quad=find.quad))
        return seen

    def peel(
        self, picture: Picture, box: Box, mask: Array, seen: list[Sighting], settled: bool = False
    ) -> list[Sighting]:
        """The named cards `seen`, and after them those that explain the rest of `mask`, which fills `box`.

        Unless their order is `settled`, a weak one may turn out to be under one that is yet to be found.
        """
        weak, like = list[Sighting](), seen[0].quad
        proposals: list[Sighting] = []
        searched_under = tried_under = -1
        for _ in range(_MOST_STEPS):
            best = max(seen, key=lambda one: one.likeness, default=None)
            if best and not settled and any(one.likeness < best.likeness - _SLACK for one in seen):
                firm = [one for one in seen if one.whole and one.likeness >= best.likeness - _SLACK]
                weak, seen = weak + [one for one in seen if one not in firm], firm
            like = best.quad if best else like
            rest = without(mask, box, [one.quad for one in seen])
            if np.count_nonzero(rest) < LEAST_SHOWING * area(like):
                break
            if found := self._next_down(picture, seen, weak + proposals, like, rest, box):
                seen.append(found)
                proposals = [one for one in proposals if overlap(one.quad, found.quad) < 0.85]
            elif searched_under != len(seen):
                # With the cards above known, their features no longer outvote the rest.
                proposals, searched_under = self.strips.propose(picture, box, rest, like), len(seen)
            elif seen and tried_under != len(seen) and _lies_in(grown(seen[-1].quad, 1.5), rest, box, area(like) / 9):
                proposals, tried_under = self._underneath.propose(picture, [one.quad for one in seen]), len(seen)
            else:
                break
        for one in weak:
            if one.whole and not any(_clashes(one.quad, other.quad) for other in seen):
                seen.append(one)
        return seen

    def _next_down(
        self, picture: Picture, seen: list[Sighting], proposals: list[Sighting], like: Quad, rest: Array, box: Box
    ) -> Sighting | None:
        covers = [one.quad for one in seen]
        if len(seen) > 1 and shared_area(covers[-1], covers[-2]):
            # Cards in a row or fan are evenly spaced, so the next is often one more step on.
            step = cv2.estimateAffinePartial2D(covers[-2], covers[-1], method=cv2.LMEDS)[0]
            proposals = [*proposals, replace(seen[-1], quad=cv2.transform(covers[-1][None], step)[0])]
        proposals = [one for one in proposals if _lies_in(one.quad, rest, box, LEAST_SHOWING * area(like) / 2)]
        scored = sorted((self.namer.likeness(picture, one, covers) for one in proposals), key=lambda s: -s.likeness)
        best = None
        for one in [one for one in scored if one.likeness > 0.05][:6]:
            one = self.namer.choose(
                picture, self.namer.fit(picture, self.namer.align(picture, one, covers), covers), covers
            )
            if abs(length(one.quad) / length(like) - 1) < 0.35 and (best is None or one.likeness > best.likeness):
                best = one
            if best and best.likeness > max(0.88, _bar(seen) + 0.09):
                break
        return best if best and best.likeness >= _bar(seen) else None


def read_with_the_best(readers: Sequence[Reader], photo: Picture) -> list[Sighting]:
    """Each has one design of the same deck. The next is tried unless every card is named surely."""
    tried = []
    for reader in readers:
        tried.append(seen := reader.suited_to(photo).read_photo(photo))
        if seen and all(one.card and one.likeness >= _SURE for one in seen):
            break
    return max(tried, key=lambda seen: sum(one.likeness for one in seen if one.card))


def _clashes(quad: Quad, card: Quad) -> bool:
    """Whether a whole card could not lie there, next to this one."""
    beside = shared_area(grown(quad, 1.5), card) > 0
    return overlap(quad, card) >= 0.04 or (beside and abs(area(quad) / area(card) - 1) > 0.25)


def _lies_in(quad: Quad, mask: Array, box: Box, least: float) -> bool:
    return bool(np.count_nonzero(mask) - np.count_nonzero(without(mask, box, [quad], 1)) > least)


def _explained(quad: Quad, seen: Sequence[Sighting]) -> bool:
    return sum(shared_area(quad, one.quad) for one in seen) > 0.65 * area(quad)
