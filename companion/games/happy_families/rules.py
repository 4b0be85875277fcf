"""Happy Families behind the interface that all games share."""

import math
from collections.abc import Sequence

from companion.core.errors import IllegalEventError
from companion.core.events import Aside, Ask, Card, Event, Family, Hand, Header
from companion.core.verdict import Round, Rules
from companion.games.happy_families import options
from companion.games.happy_families.round import FamilyRound


class HappyFamilies(Rules):
    rule_sets = ("standard", "last-family")
    longest_round = 1000

    def most_players(self, rule_set: str) -> int:
        return 6

    def check_header(self, header: Header) -> None:
        options.check(header)

    def checked(self, header: Header, event: Event) -> Event:
        if isinstance(event, Card | Aside):
            raise IllegalEventError("other_game", name=repr(event.event), game="Happy Families")
        if isinstance(event, Ask) and event.player == event.target:
            raise IllegalEventError("ask_self")
        cards = (event.card,) if isinstance(event, Ask) else event.cards if isinstance(event, Hand | Family) else None
        for card in cards or ():
            if not all(card.partition("/")):
                raise IllegalEventError("card_id", name=repr(card))
        return event

    def deal(self, header: Header, seated: Sequence[int], last_winners: Sequence[int], work: float = math.inf) -> Round:
        return FamilyRound(header, seated, last_winners, work)

    def goal(self, header: Header, seated: int) -> None:
        return None
