"""What the told asks say about the hidden hands, and whose word is false when they cannot all be true."""

from collections.abc import Sequence

from companion.games.happy_families.deal import Blame, Fact, Shuffles

HAND_SIZE = 7
_TABLE = -1
_FALSE = (), 0


class Hands:
    """Cards are numbered family by family. With `dealt` false, nothing is known of how many anybody holds."""

    def __init__(self, seated: Sequence[int], families: int, members: int, dealt: bool, deal: int = HAND_SIZE) -> None:
        self._members, self._cards, self.counted = members, families * members, dealt
        # With no count to go by, every hand and the pile each have room for the whole deck.
        size = min(deal, self._cards // len(seated)) if dealt else self._cards
        self._places = {player: (1 << size) - 1 << size * seat for seat, player in enumerate(seated)}
        self._next = size * len(seated)
        self._end = self._cards if dealt else self._next + 3 * self._cards
        self._shuffles = Shuffles(self._cards, self._end)
        self._seen_with: dict[int, int] = {}
        self.sizes = dict.fromkeys(seated, size)

    @property
    def pile(self) -> int:
        return self._end - self._next

    def may_be_empty(self, player: int) -> bool:
        return self.sizes[player] == 0 if self.counted else player not in self._seen_with.values()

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

    def _note(self, cards: tuple[int, ...], places: int, blame: Blame | None) -> None:
        self._shuffles.facts.append(Fact(cards, places, blame))

    def family(self, card: int) -> range:
        first = card - card % self._members
        return range(first, first + self._members)

    def holds(self, player: int, card: int, truly: bool, blame: Blame | None) -> None:
        if card not in self._seen_with:
            self._note((card,), self._places[player] if truly else ~self._places[player], blame)
        elif (self._seen_with[card] == player) != truly:
            self._note(*_FALSE, blame)

    def asks_for(self, player: int, card: int, blame: Blame) -> None:
        self.holds(player, card, False, blame)
        # Holding only the card itself is one breach with the asking, not a second.
        kin = [other for other in self.family(card) if other != card]
        if not any(self._seen_with.get(other) == player for other in kin):
            self._note(tuple(other for other in kin if other not in self._seen_with), self._places[player], blame)

    def hands_over(self, giver: int, taker: int, card: int) -> None:
        self.holds(giver, card, True, None)
        self._seen_with[card] = taker
        self.sizes[giver] -= 1
        self.sizes[taker] += 1

    def drew(self, player: int, place: int, card: int, lucky: bool, blame: Blame) -> None:
        if card in self._seen_with:
            if lucky:
                self._note(*_FALSE, None)
        elif lucky:
            self._note((card,), place, None)
            self._seen_with[card] = player
        elif place.bit_count() == 1:
            self._note((card,), ~place, blame)

    def shows(self, player: int, cards: set[int], whole: bool, blame: Blame | None) -> None:
        """Part of a hand, or a miscount, says nothing of the cards that are not in it."""
        for card in range(self._cards) if whole else sorted(cards):
            self.holds(player, card, card in cards, blame)

    def put_down(self, player: int, card: int) -> None:
        """The family of `card` leaves play."""
        self._seen_with |= dict.fromkeys(self.family(card), _TABLE)
        self.sizes[player] -= self._members

    def explanations(self) -> list[Blame] | None:
        """Nothing while all is well, else each false word that would explain it, or None if none would."""
        if self._shuffles.possible():
            return []
        blames = list(dict.fromkeys(fact.blame for fact in self._shuffles.facts if fact.blame))
        # Most players are cleared at a stroke: doubting all that they said does not help.
        suspects = {
            (rule, player)
            for rule, player in {blame[:2] for blame in blames}
            if self._shuffles.possible(lambda b, kind=(rule, player): b[:2] == kind)  # type: ignore[misc]
        }
        blames = [blame for blame in blames if blame[:2] in suspects]
        single = [blame for blame in blames if self._shuffles.possible(blame.__eq__)]
        return single or self._repeated(blames) or None

    def _repeated(self, blames: list[Blame]) -> list[Blame]:
        """For each suspect, a set of their words of which none can be spared: the same lie told again and again."""
        needed: list[Blame] = []
        for kind in {blame[:2] for blame in blames}:
            doubted = {blame for blame in blames if blame[:2] == kind}
            for blame in sorted(doubted):
                if self._shuffles.possible((doubted - {blame}).__contains__):
                    doubted.remove(blame)
            needed += doubted
        return needed

    def forgive(self, blames: Sequence[Blame]) -> None:
        """Stop relying on these words, so that one lie is called once."""
        self._shuffles.facts = [fact for fact in self._shuffles.facts if fact.blame not in blames]
