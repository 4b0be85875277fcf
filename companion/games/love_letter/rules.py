"""Love Letter behind the interface that all games share."""

import math
from collections.abc import Sequence

from companion.core.errors import IllegalEventError
from companion.core.events import Aside, Ask, Card, Challenge, Event, Family, Gap, Hand, Header
from companion.core.verdict import Round, Rules
from companion.games.love_letter.editions import ALIASES, EDITIONS, edition_of
from companion.games.love_letter.readings import Memo
from companion.games.love_letter.round import LetterRound


class LoveLetter(Rules):
    rule_sets = tuple(EDITIONS)
    longest_round = 200

    def __init__(self) -> None:
        self._memo = Memo()

    def most_players(self, rule_set: str) -> int:
        return len(EDITIONS[rule_set].hearts) + 1

    def check_header(self, header: Header) -> None:
        edition_of(header)

    def checked(self, header: Header, event: Event) -> Event:
        def known(name: str) -> str:
            if (card := ALIASES.get(name, name)) not in EDITIONS[header.rules].copies:
                raise IllegalEventError("no_card", rules=header.rules, name=repr(name))
            return card

        if isinstance(event, Gap) and event.player is None:
            raise IllegalEventError("gap_player")
        if isinstance(event, Ask | Family):
            raise IllegalEventError("other_game", name=repr(event.event), game="Love Letter")
        if isinstance(event, Hand):
            if len(event.cards) > 3:
                raise IllegalEventError("big_hand")
            if (event.drawn or event.held) and len(event.cards) != 1:
                raise IllegalEventError("one_drawn")
            event = event.model_copy(update={"cards": tuple(map(known, event.cards))})
        if isinstance(event, Card | Aside):
            event = event.model_copy(update={"card": known(event.card)})
        if isinstance(event, Card | Challenge) and event.guess:
            event = event.model_copy(update={"guess": known(event.guess)})
        return event

    def deal(self, header: Header, seated: Sequence[int], last_winners: Sequence[int], work: float = math.inf) -> Round:
        return LetterRound(header, seated, last_winners, work, self._memo)

    def goal(self, header: Header, seated: int) -> int:
        hearts = edition_of(header).hearts
        return hearts[min(max(seated, 2), len(hearts) + 1) - 2]
