"""Starting a match, resuming one, playing another and putting one away."""

import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import takewhile

from companion.core.errors import StaleError
from companion.core.events import Adjust, Deal, Draw, Header, renumbered
from companion.core.match import FIRST_LINE, Entries, Entry, Match, without
from companion.core.now import Phrase
from companion.core.phases import Phase, phase_of
from companion.core.store import Filed
from companion.decks.shelf import is_retired
from companion.games.catalog import game_named
from companion.games.seats import Seats
from companion.games.sightings import Sightings
from companion.live import secrecy
from companion.live.evening import Evening, Rematched
from companion.live.history import summary_of
from companion.live.journal import Journal
from companion.live.setup import Setup
from vision.errors import InputError


def prepare(evening: Evening, setup: Setup) -> None:
    """Take these choices, and look for this deck."""
    evening.take_deck(setup)
    evening.seats = Seats(setup.places(), evening.seats.mirrored)


def _from_a_phone(evening: Evening, setup: Setup) -> Setup:
    evening.begin_edit()
    if evening.loaded:
        raise StaleError
    return setup.model_copy(update={"deck": None if setup.deck is None else evening.deck_called(setup.deck)})


def try_the_seats(evening: Evening, setup: Setup) -> None:
    """Take the choices so far, and wait for a trial card at each seat."""
    (setup := _from_a_phone(evening, setup)).header()
    prepare(evening, setup)
    evening.trial = 0


def start_from_a_phone(evening: Evening, setup: Setup) -> None:
    start(evening, _from_a_phone(evening, setup))
    evening.afterwards += (evening.choices.remember_in_the_deck,)


def meet(evening: Evening, known: Sequence[str], names: Sequence[str], elsewhere: bool = False) -> tuple[str, ...]:
    """The ids of a match's people: those that are `known`, and then whoever has the rest of the names."""
    people, ids = evening.people.enrolled(names[len(known) :], elsewhere)
    evening.keep_people(people)
    return *known, *ids


def file_new(evening: Evening, header: Header, entries: Entries, **about: object) -> int:
    evening.last_id = match_id = evening.last_id + 1
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    evening.file(Filed(match_id, secrets.token_hex(16), now), **about)
    evening.write(lambda store: store.keep(match_id, header, entries))
    return match_id


def start(evening: Evening, setup: Setup, dealt: Sightings | None = None, opening: Sequence[Entry] = ()) -> None:
    """What lies on the table is no part of the match, unless it was `dealt` for it."""
    header = setup.header()
    head_starts = [Entry(Adjust(player=player, by=by)) for player, by in enumerate(setup.scores) if by]
    entries = (Entry(Deal()), *head_starts, *opening)
    _leave(evening)
    evening.notes = ()  # They name players by their seats in the old match.
    prepare(evening, setup.model_copy(update={"players": list(header.players), "scores": []}))
    match_id = file_new(evening, header, entries, deck=setup.deck, people=meet(evening, (), header.players))
    _sit_down(evening, match_id, _refereed(evening, match_id, header, entries), dealt)


def playable(header: Header, deck: str | None) -> Setup:
    """With that deck if it is still there."""
    with suppress(InputError):
        (own := Setup(game=header.game, rules=header.rules, deck=deck)).cards()
        return own
    return Setup(game=header.game, rules=header.rules)


def opened(evening: Evening, match_id: int) -> Match:
    on = evening.loaded if _is_on(evening, match_id) else None
    return _refereed(evening, match_id, *((on.header, on.entries) if on else evening.read_match(match_id)))


def carry_on(evening: Evening, match_id: int, match: Match, deck: str | None) -> None:
    """Any other match that is being played is put aside."""
    header = match.header
    places = evening.seats.places if evening.loaded else evening.seats.across_the_mirror(evening.last_seats)
    if match_id != evening.current:
        _leave(evening)
    fields = header.model_dump(include={"game", "rules", "players"})
    places = places if len(places) == len(header.players) else []
    prepare(evening, Setup(**fields, options=header.options or {}, deck=deck, seats=places))
    _sit_down(evening, match_id, match)


def _is_on(evening: Evening, match_id: int) -> bool:
    return evening.loaded is not None and match_id == evening.current


def resume(evening: Evening, match_id: int) -> None:
    evening.begin_edit()
    match = opened(evening, match_id)
    carry_on(evening, match_id, match, playable(match.header, evening.filed[match_id].deck).deck)


def _refereed(evening: Evening, match_id: int, header: Header, entries: Entries) -> Match:
    def keep(header: Header, entries: Entries, first: int) -> None:
        evening.write(lambda store: store.keep(match_id, header, entries, first))

    return Match(game_named(header.game).rules(), header, entries, keep)


def _sit_down(evening: Evening, match_id: int, match: Match, dealt: Sightings | None = None) -> None:
    game, table = game_named(match.header.game), dealt or Sightings()
    if evening.view and not dealt:
        table.see(evening.view, counting=False)
    evening.loaded, evening.current, evening.estimator = match, match_id, game.estimator(evening.seats, table)
    evening.seated, evening.journal = match.referee.seated, Journal()
    evening.began = time.monotonic() - max((event.t or 0 for event in match.events), default=0)
    evening.paused, evening.trial, evening.rematched, evening.live_from = False, None, None, None
    known = list(takewhile(evening.people.get, evening.own_file.people))  # A damaged store may have lost somebody.
    evening.file(evening.own_file, people=meet(evening, known, evening.names), imported=False, summary=None)
    evening.afterwards += (evening.camera.rolling.set,)


def _leave(evening: Evening) -> None:
    """Players who sat down for the next match are no part of this one, and the policeman's part ends with it."""
    if (match := evening.loaded) and (unseated := match.unseated()) != (match.header, match.entries):
        match.rewrite(unseated[1], unseated[0])
    if evening.current in evening.filed:
        evening.file(evening.own_file, left_at=time.time(), summary=match and summary_of(match.referee))
    evening.claims = replace(evening.claims, policeman=None)
    evening.loaded = evening.estimator = evening.current = evening.rematched = None


def put_away(evening: Evening) -> None:
    """Leave the match in the history, and go back to set-up."""
    evening.begin_edit()
    evening.keep_up()
    if evening.loaded:
        evening.last_seats = evening.seats.across_the_mirror(evening.seats.places)
        next_time = evening.as_seated()
        is_gone = evening.deck_folder is not None and is_retired(evening.deck_folder)
        prepare(evening, next_time.with_box(next_time.game, None) if is_gone else next_time)
    _leave(evening)


def _told(entries: Entries) -> list[str]:
    return [entry.id for entry in entries if not isinstance(entry.event, Draw)]


def rematch(
    evening: Evening, dealt: Sightings | None = None, opening: Sequence[Entry] = (), setup: Setup | None = None
) -> None:
    """The old match's last change has taken `opening` out of it. Hands that were shown for the new deal move too."""
    evening.keep_up()
    match, running, claims = evening.match, evening.match.referee.running, evening.claims
    before, next_time = (evening.own_file.id, match, evening.setup), setup or evening.as_seated()
    seated, changed, version = match.referee.seated, bool(opening), match.version
    shown = running and not setup and phase_of(match.referee) is Phase.DEALING
    hands = [match.at_line(line) for line in running.hands] if running and shown else []
    opening = [replace(entry, event=renumbered(entry.event, seated)) for entry in (*hands, *opening)]
    header, entries = match.unseated()
    if (entries := without(entries, {hand.id for hand in hands})) != match.entries:
        match.rewrite(entries, header, undoable=not changed)
    start(evening, next_time, dealt, opening)
    if any(entry.phone == claims.policeman for entry in opening if entry.phone):
        evening.claims = claims  # They are at work on the new match already.
    changed |= match.version != version
    evening.rematched = Rematched(*before, claims.policeman, _told(evening.match.entries), changed)


def roll_over(evening: Evening, won: bool = False) -> None:
    """What has been played since the match was won is a rematch. It may have been `won` by hand, before this round."""
    match, referee = evening.match, evening.match.referee
    last = len(referee.rounds) - 1
    first = last if won else referee.rounds_to_win
    if first is None or first > last or not referee.rounds[last].public_lines:
        return
    # Whole rounds follow a win where that was found out late, by an answer or a ruling.
    deals = [match.at_line(line).event for line in referee.starts[first:]]
    if deals[0].source is None or any(getattr(deal, "players", None) for deal in deals):
        first = last
    if any(played.in_doubt for played in referee.rounds[first:]):
        return
    deal = match.entries[start := referee.starts[first] - FIRST_LINE]
    moved = {entry.id for entry in match.entries[start + 1 :] if not isinstance(entry.event, Adjust)}
    opening = without(match.entries, {entry.id for entry in match.entries} - moved - {deal.id})[1:]
    # A ruling on an earlier round stays with it.
    moved = {entry.id for entry in opening}
    reseated = getattr(deal.event, "players", None)
    match.rewrite(without(match.entries, moved if reseated else moved | {deal.id}), undoable=False)
    rematch(evening, opening=opening)


def play_again(evening: Evening, match_id: int) -> None:
    evening.begin_edit()
    if not _is_on(evening, match_id):
        raise StaleError
    rematch(evening)


def undo_the_rematch(evening: Evening, phone: str) -> bool:
    """False if there is a later change to undo."""
    if not (last := evening.rematched) or last.opening != _told(evening.match.entries):
        return False
    evening.match.rewrite(evening.match.entries[:1])
    if last.changed:
        last.match.undo()
    if secrecy.forget_altogether(last.match, last.opening, phone):
        evening.note(Phrase("note.forgotten"))
    _leave(evening)
    prepare(evening, last.setup)
    _sit_down(evening, last.match_id, last.match)
    if last.policeman:
        evening.claims = evening.claims.policing(last.policeman, evening.claims.policeman_name)
    return True


def pause(evening: Evening, paused: bool) -> None:
    evening.begin_edit()
    evening.paused = paused
