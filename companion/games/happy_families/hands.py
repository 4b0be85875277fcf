"""What the told asks say about the hidden hands, and whose word is false when they cannot all be true."""

from collections.abc import Collection, Sequence

from companion.games.happy_families.deal import Blame, Budget, Fact, Shuffles
from companion.games.happy_families.options import Deal

_TABLE = -1
_FALSE = (), 0


class Hands:
    """Cards are numbered family by family. With no `deal`, nothing is known of how many anybody holds."""

    def __init__(self, seated: Sequence[int], families: int, members: int, deal: Deal | None, budget: Budget) -> None:
        self._members, self._cards, self.counted = members, families * members, deal is not None
        self.line = 0
        """That of the event being taken in."""
        # With no count to go by, every hand and the pile each have room for the whole deck.
        size = deal.each if deal else self._cards
        self.leeway = int(bool(deal and deal.odd_cards))
        """By how much a hand may be larger than its size."""
        room = size + self.leeway
        self._places = {player: (1 << room) - 1 << room * seat for seat, player in enumerate(seated)}
        self._next = room * len(seated)
        self._end = self._next + (deal.pile if deal else 3 * self._cards)
        last_places = sum(1 << room * (seat + 1) - 1 for seat in range(len(seated)))
        blanks = [last_places] * (len(seated) - deal.odd_cards) if deal and deal.odd_cards else []
        self._shuffles = Shuffles(self._cards, self._end, budget, blanks)
        self._seen_with: dict[int, int] = {}
        self._seen_at: dict[int, int] = {}
        self.sizes = dict.fromkeys(seated, size)

    @property
    def pile(self) -> int:
        return self._end - self._next

    def may_be_empty(self, player: int) -> bool:
        return self.sizes[player] <= 0 if self.counted else player not in self._seen_with.values()

    def draw(self, player: int) -> int:
        """Returns the place that was drawn, or 0 from an empty pile."""
        if self.counted and not self.pile:
            return 0
        if not self.counted and self.pile <= self._cards:
            # Out of single places, as only a very long round can be: the whole pile stands in.
            self._shuffles.facts.clear()
            return self._places[player]
        place = 1 << self._next
        self._next += 1
        self._places[player] |= place
        self.sizes[player] += 1
        return place

    def refill(self, player: int, cards: int) -> None:
        """If their hand is empty, or may be."""
        for _ in range(cards if self.may_be_empty(player) else 0):
            self.draw(player)

    def _note(self, cards: tuple[int, ...], places: int, blame: Blame | None, seen: Sequence[int] = ()) -> None:
        """It also rests on where the `seen` cards are known to be."""
        lines = (self.line, *(self._seen_at[card] for card in seen if card in self._seen_at))
        self._shuffles.facts.append(Fact(cards, places, blame, lines))

    def _see(self, card: int, player: int) -> None:
        self._seen_with[card], self._seen_at[card] = player, self.line

    def family(self, card: int) -> range:
        first = card - card % self._members
        return range(first, first + self._members)

    def holds(self, player: int, card: int, truly: bool, blame: Blame | None) -> None:
        if card not in self._seen_with:
            self._note((card,), self._places[player] if truly else ~self._places[player], blame)
        elif (self._seen_with[card] == player) != truly:
            self._note(*_FALSE, blame, [card])

    def asks_for(self, player: int, card: int, blame: Blame) -> None:
        self.holds(player, card, False, blame)
        # Holding only the card itself is one breach with the asking, not a second.
        kin = [other for other in self.family(card) if other != card]
        if not any(self._seen_with.get(other) == player for other in kin):
            self._note(tuple(other for other in kin if other not in self._seen_with), self._places[player], blame, kin)

    def hands_over(self, giver: int, taker: int, card: int) -> None:
        self.holds(giver, card, True, None)
        self._see(card, taker)
        self.sizes[giver] -= 1
        self.sizes[taker] += 1

    def drew(self, player: int, place: int, card: int, lucky: bool, blame: Blame) -> None:
        if card in self._seen_with:
            if lucky:
                self._note(*_FALSE, None, [card])
        elif lucky:
            self._note((card,), place, None)
            self._see(card, player)
        elif place.bit_count() == 1:
            self._note((card,), ~place, blame)

    def shows(self, player: int, cards: set[int], whole: bool, blame: Blame | None) -> None:
        """Part of a hand, or a miscount, says nothing of the cards that are not in it."""
        for card in range(self._cards) if whole else sorted(cards):
            self.holds(player, card, card in cards, blame)

    def put_down(self, player: int, card: int) -> None:
        """The family of `card` leaves play."""
        for member in self.family(card):
            self._see(member, _TABLE)
        self.sizes[player] -= self._members

    def explanations(self) -> list[Blame] | None:
        """Nothing while all is well, else each false word that would explain it, or None if none would."""
        if self._shuffles.possible():
            return []
        blames = list(dict.fromkeys(fact.blame for fact in self._shuffles.facts if fact.blame))
        # Most players are cleared at a stroke: doubting all that they said does not help.
        words = [[blame for blame in blames if blame[:2] == kind] for kind in dict.fromkeys(b[:2] for b in blames)]
        suspects = [said for said in words if self._possible_without(set(said))]
        single = [blame for said in suspects for blame in said if self._possible_without({blame})]
        return single or [blame for said in suspects for blame in self._repeated(said)] or None

    def _possible_without(self, blames: Collection[Blame]) -> bool:
        return self._shuffles.possible(lambda fact: fact.blame in blames)

    def _repeated(self, said: list[Blame]) -> set[Blame]:
        """A set of one suspect's words of which none can be spared: the same lie told again and again."""
        doubted = set(said)
        for blame in sorted(said):
            if self._possible_without(doubted - {blame}):
                doubted.remove(blame)
        return doubted

    def proof(self) -> set[int]:
        """The lines of events that cannot all be true, none of which can be spared."""
        spared = set[int]()

        def spare(lines: list[int]) -> None:
            if not self._shuffles.possible(lambda fact: fact.lines[0] in spared or fact.lines[0] in lines):
                spared.update(lines)
            elif len(lines) > 1:
                spare(lines[len(lines) // 2 :])
                spare(lines[: len(lines) // 2])

        spare(sorted({fact.lines[0] for fact in self._shuffles.facts}))
        return {line for fact in self._shuffles.facts if fact.lines[0] not in spared for line in fact.lines}

    def forgive(self, blames: Sequence[Blame]) -> None:
        """Stop relying on these words, so that one lie is called once."""
        self._shuffles.facts = [fact for fact in self._shuffles.facts if fact.blame not in blames]
