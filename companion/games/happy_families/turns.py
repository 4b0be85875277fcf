"""Whose turn it is in Happy Families. It uses only what the whole table hears."""

from collections.abc import Sequence
from itertools import takewhile

from companion.core.events import Ask
from companion.games.happy_families.options import Deal


class Turns:
    def __init__(self, seated: Sequence[int], deal: Deal, refill: int, asked_goes_next: bool) -> None:
        self._asked_goes_next, self._refill = asked_goes_next, refill
        self._seated, self._sizes = tuple(seated), dict.fromkeys(seated, deal.each)
        self._odd_cards, self._may_have_more = deal.odd_cards, set(seated if deal.odd_cards else ())
        """The odd cards of the deal that are in nobody's size yet, and who may have one."""
        self.pile: int | None = deal.pile
        """None once asks have gone untold, until the pile is seen to be empty."""
        self.counted = True
        self.out: set[int] = set()
        self.unsure: int | None = None
        """Who missed and did not say whether the draw was lucky."""
        self._due: list[int] = []
        """Whose turn it is: nobody's at first, and two players' after an ask out of turn."""

    def lose_track(self) -> None:
        self.counted, self.unsure, self._due = False, None, []
        self.pile = 0 if self.pile == 0 else None
        self._sizes = dict.fromkeys(self._seated, 0)

    def _from(self, player: int) -> tuple[int, ...]:
        seat = self._seated.index(player)
        return self._seated[seat:] + self._seated[:seat]

    def _candidates(self, due: int) -> list[int]:
        """`due`, or whoever follows players with nothing to ask with. Uncounted sizes are lower bounds."""
        players = []
        for player in self._from(due):
            may_be_skipped = self._sizes[player] <= 0 and not self.pile
            is_skipped = may_be_skipped and self.counted and player not in self._may_have_more
            if player not in self.out and not is_skipped:
                players.append(player)
                if not may_be_skipped:
                    break
        return players

    def next(self) -> list[int]:
        """Who may ask next, the likeliest first."""
        due = self._due if self.unsure is None else [*self._due, self.unsure]
        return list(dict.fromkeys(player for one in due or self._seated for player in self._candidates(one)))

    def holds_at_least(self, player: int, cards: int) -> bool:
        """As far as anybody can tell."""
        return not self.counted or self._sizes[player] + (player in self._may_have_more) >= cards

    def _held(self, player: int, cards: int) -> None:
        """They have shown that they hold this many at least."""
        if self._sizes[player] < cards and player in self._may_have_more:
            self._odd_cards -= 1
            self._may_have_more = self._may_have_more - {player} if self._odd_cards else set()
        self._sizes[player] = max(cards, self._sizes[player])

    def must_draw(self, player: int) -> bool:
        """Before they can ask, as their hand is empty."""
        return self.counted and bool(self.pile) and self._sizes[player] <= 0

    def was_lucky(self, asker: int) -> bool:
        """Whether asking again can only mean that the last draw was lucky."""
        return asker == self.unsure and not any(asker in self._candidates(due) for due in self._due)

    def pass_on(self) -> None:
        self.unsure = None

    def may_ask(self, player: int) -> bool:
        return player not in self.out and (not self._due or player in self.next())

    def _draw(self, player: int) -> bool:
        if self.pile:
            self.pile -= 1
            self._sizes[player] += 1
            return True
        return self.pile is None

    def refill(self, player: int) -> None:
        for _ in range(self._refill if self.must_draw(player) else 0):
            self._draw(player)

    def asked(self, ask: Ask) -> None:
        # Whoever was passed over with no card counted was not dealt an odd one.
        before = takewhile(lambda player: player != ask.player, self.next())
        self._may_have_more -= set(before) if len(self._due) == 1 and self.may_ask(ask.player) else set()
        passed_over = [] if self.may_ask(ask.player) else self._due[:1]
        self.refill(ask.player)
        self._held(ask.player, 1)
        drew = not ask.given and self._draw(ask.player)
        if ask.given:
            self._sizes[ask.player] += 1
            self.refill(ask.target)  # Some tables draw as soon as a hand is empty.
            self._held(ask.target, 1)
            self._sizes[ask.target] -= 1
        self.unsure = ask.player if drew and ask.lucky is None else None
        following = ask.target if self._asked_goes_next else self._from(ask.player)[1]
        self._due = [ask.player if ask.given or (drew and ask.lucky) else following, *passed_over]

    def laid(self, player: int, members: int) -> None:
        self._held(player, members)
        self._sizes[player] -= members
