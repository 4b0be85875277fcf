"""Showing the referee cards in private: a whole hand, one at the policeman's desk, or one passed over a phone."""

from collections.abc import Sequence

from companion.core.errors import RefusalError, StaleError
from companion.core.events import REVEALED, Confirm, Hand
from companion.core.match import FIRST_LINE, Entry, Match
from companion.core.now import Phrase
from companion.core.phases import Phase, finished_round
from companion.live import entering, secrecy
from companion.live.claims import POLICEMAN
from companion.live.evening import Evening
from companion.live.hearing import Hearing
from companion.live.private import lines_of, question_for, round_in_hand


def _role_for(evening: Evening, phone: str, player: int, *cards: str) -> str:
    """That of a phone which may speak of these cards of this player."""
    if (role := evening.role_of(phone)) is None or role not in (str(player), POLICEMAN):
        raise RefusalError("seat", 403)
    if not set(cards) <= set(evening.cards):
        raise RefusalError("not_in_deck")
    return role


def _seat(evening: Evening, phone: str) -> int:
    if not (role := evening.role_of(phone) or "").isdecimal():
        raise RefusalError("seat", 403)
    return int(role)


def _show(evening: Evening, phone: str, hand: Hand, source: str) -> None:
    if evening.phase is not Phase.DECIDED and secrecy.forget_before_showing(evening.match, hand.player, phone):
        evening.note(Phrase("note.other_phone", {"player": hand.player}))
    entering.tell(evening, hand, phone, source)


def _check_slip(match: Match, hand: Hand, phone: str, insisted: bool) -> None:
    """The hand may be from a deal that nobody has announced."""
    referee, running = match.referee, match.referee.running
    if running and running.in_doubt:
        return None
    if running:
        lines = lines_of(match, running, phone)
        try:
            return running.check_slip(hand, insisted, lines)
        except RefusalError:
            if not running.may_be_over(lines) or (running.check and hand.player in running.check.waiting):
                raise
    return referee.rules.deal(referee.header, referee.seated, ()).check_slip(hand, insisted, ())


def show_hand(evening: Evening, phone: str, player: int, cards: Sequence[str], photographed: bool, sure: bool) -> None:
    """A hand that looks like a slip is refused in private. Some such are taken if the player is `sure`."""
    witnessed = _role_for(evening, phone, player, *cards) == POLICEMAN or photographed
    hand = evening.match.referee.checked(Hand(player=player, cards=tuple(cards), tapped=None if witnessed else True))
    assert isinstance(hand, Hand)
    _check_slip(evening.match, hand, phone, sure)
    _show(evening, phone, hand, "phone")


def tell_the_desk(evening: Evening, phone: str, player: int, card: str, kind: str) -> None:
    """The policeman's answer to the desk's question."""
    if _role_for(evening, phone, player, card) != POLICEMAN:
        raise RefusalError("policeman", 403)
    one = round_in_hand(evening.match)
    step = one.desk(lines_of(evening.match, one, phone)).get("step", {})
    if step.get("kind") != kind or player not in (*step["players"], *step.get("others", ())):
        raise StaleError
    _show(evening, phone, Hand(player=player, cards=(card,), drawn=kind == "drew" or None), "desk")


def pass_a_card(evening: Evening, phone: str, card: str, source: str) -> None:
    _role_for(evening, phone, player := _seat(evening, phone), card)
    match, one = evening.match, round_in_hand(evening.match)
    if (old := match.referee.running) and (old is not one or old.is_settled):
        # The round is decided. This may be somebody playing with the card that they were left with.
        watched = source == "camera" and evening.phase is Phase.DECIDED and evening.camera.status == "watching"
        left = old.known_hands(lines_of(match, old, phone)).get(player, ())
        # While a loser has yet to lay their card, so may any pass by somebody whose card is not known.
        if watched or card in left or (None in left and old.now().next):
            return
    if hand := one.passed(player, card, lines_of(match, one, phone)):
        _show(evening, phone, hand.model_copy(update={"tapped": source == "phone" or None}), source)


def _reading(match: Match, phone: str, player: int, was: str, entry_id: str | None) -> tuple[int, Hand]:
    """The index of that entry, or else of the latest in which this phone showed that card."""
    running = match.referee.running
    shown = [line - FIRST_LINE for line in lines_of(match, running, phone)] if running else []
    entries = [(index, match.entries[index]) for index in ([match.index(entry_id)] if entry_id else shown)]
    hands = [
        (i, e.event) for i, e in entries if isinstance(e.event, Hand) and e.phone == phone and was in e.event.cards
    ]
    if not hands:
        raise StaleError
    return max(hands, key=lambda one: (one[1].player == player, one[0]))


def fix_a_card(evening: Evening, phone: str, player: int, was: str, card: str, entry_id: str | None) -> None:
    """Put right what this phone's camera read, or what the policeman tapped. The table is told of a player's fix."""
    role = _role_for(evening, phone, player, card)
    index, hand = _reading(evening.match, phone, player, was, entry_id)
    if card == was:
        return
    evening.begin_edit()
    cards = [card if place == hand.cards.index(was) else held for place, held in enumerate(hand.cards)]
    disputed = hand.disputed or hand.is_open_to_dispute or None
    word = {} if role == POLICEMAN else {"tapped": True, "source": "phone", "disputed": disputed}
    evening.note(*[Phrase("note.fixed", {"player": player})] * bool(word))
    fixed = Entry(hand.model_copy(update={"cards": tuple(cards), **word}), phone=phone)
    entering.correct(evening, phone, index, index + 1, fixed, misread=hand.is_open_to_dispute or hand.source == "desk")


def agree(evening: Evening, phone: str, about: str) -> None:
    """The player's cards were read right, so the call that rests on them can be made."""
    match, player = evening.match, _seat(evening, phone)
    question = question_for(Hearing(match.referee, match.entries), player, phone)
    if question is None or question["about"] != about:
        raise StaleError
    evening.begin_edit()
    entering.tell(evening, Confirm(line=match.index(about) + FIRST_LINE, player=player), phone)


def allow_the_reveal(evening: Evening, phone: str, player: int) -> None:
    """Only the phone that showed a hand can let the table see it."""
    match = evening.match
    if (index := finished_round(match.referee)) is None:
        raise RefusalError("no_reveal", 409)
    hands = Hearing(match.referee, match.entries).shown_by(phone, match.referee.rounds[index]).items()
    own = {match.at_line(line).id: hand for line, hand in hands if hand.player == player}
    match.mark({key: {"marks": tuple(sorted({*hand.marks, REVEALED}))} for key, hand in own.items()})
