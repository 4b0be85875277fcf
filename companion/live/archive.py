"""Past matches: listing, replaying, importing and deleting them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from companion.core import limits, record
from companion.core.errors import RefusalError, StoreError
from companion.core.events import Event, Hand, Header, Reference
from companion.core.match import FIRST_LINE, Entries, Entry
from companion.core.referee import Referee
from companion.core.store import Filed
from companion.decks.shelf import drop_retired, shelf
from companion.games.catalog import referee_of, start_referee
from companion.live import boxes, exports, history, matches
from companion.live.board import outline, scoreboard, timeline
from companion.live.evening import Evening
from companion.live.hearing import Hearing
from companion.live.history import Summary, summary_of
from companion.live.session import Session
from companion.live.snapshot import Snapshot

Json = dict[str, Any]
Outcome = Literal["new", "known", "updated", "differs"]


def _summarise(evening: Evening, found: Sequence[tuple[Filed, Summary]]) -> None:
    for filed, summary in found:
        if evening.filed.get(filed.id) is filed and filed.id != evening.current:
            evening.file(filed, summary=summary)


def past_matches(session: Session) -> tuple[Snapshot, list[tuple[Filed, Summary]], list[int]]:
    """Newest first, and the ids of those that are damaged."""
    seen, known, found, damaged = session.snapshot, [], [], []
    for filed in seen.filed.values():
        if summary := seen.summary if filed.id == seen.current else filed.summary:
            known.append((filed, summary))
            continue
        try:
            found.append((filed, summary_of(referee_of(*session.read_match(filed.id)))))
        except RefusalError:
            damaged.append(filed.id)
    if found:
        with suppress(StoreError):  # On a full disk the list is slow, and still right.
            session.change(_summarise, found)
    return seen, history.once_each([*known, *found], seen.current), damaged


def listed(session: Session) -> Json:
    seen, played, damaged = past_matches(session)
    rows = [
        {key: summary[key] for key in ("game", "rules", "scores", "winners", "events")}
        | {"id": filed.id, "started": filed.started, "playing": filed.id == seen.current}
        | {"players": seen.people.labels(filed.people, summary["players"])}
        for filed, summary in played
    ]
    return {"matches": rows, "damaged": damaged}


def _opened(session: Session, match_id: int) -> tuple[Snapshot, Filed, Header, Entries]:
    if not ((seen := session.snapshot).playing and match_id == seen.current):
        # In this order, a match that is resumed meanwhile is known to be in play.
        (header, entries), seen = session.read_match(match_id), session.snapshot
    if match_id not in seen.filed:
        raise RefusalError("no_such_match", 404, match=match_id)
    if seen.playing and match_id == seen.current:
        header, entries = seen.playing.header, seen.playing.entries
    return seen, seen.filed[match_id], header, entries


def replay(session: Session, phone: str, match_id: int, events: int | None) -> Json:
    """The scoreboard as it stood after so many events, with the whole timeline."""
    seen, filed, header, entries = _opened(session, match_id)
    referee, playing = (
        referee_of(header, entries[: None if events is None else max(0, events)]),
        match_id == seen.current,
    )
    hearing, setup = (
        Hearing(referee, entries, seen.policeman if playing else None),
        matches.playable(header, filed.deck),
    )
    names = seen.people.labels(filed.people, header.players)
    whys = [one.explanation(referee.result(index)).why for index, one in enumerate(referee.rounds)]
    stories = [
        {**story, "why": [{"key": phrase.key, "text": phrase} for phrase in why]}
        for story, why in zip(outline(hearing), whys, strict=True)
    ]
    return {
        "match": scoreboard(hearing, names, seen.people.of_a_match(filed.people, header.players)),
        "timeline": timeline(entries),
        "rounds": stories,
        "cards": setup.cards(),
        "deck": setup.folder.name,
        "naming": setup.naming,
        "withheld": exports.withheld(filed, playing, exports.secret_lines(filed, playing, referee, entries, phone)),
    }


def latest_rounds(seen: Snapshot, count: int) -> Json:
    """The end of the timeline of the match that is being played."""
    if seen.playing is None:
        raise RefusalError("no_match")
    rounds = seen.playing.rounds[-count:]
    earlier = len(seen.playing.rounds) - len(rounds)
    first = rounds[0]["start"] - FIRST_LINE if earlier else 0
    return {"earlier": earlier, "rounds": rounds, "timeline": timeline(seen.playing.entries, first)}


def export(session: Session, phone: str | None, match_id: int) -> tuple[Filed, str, str]:
    """With the match's game."""
    seen, filed, header, entries = _opened(session, match_id)
    return (
        filed,
        header.game,
        exports.export(filed, match_id == seen.current, referee_of(header, entries), entries, phone),
    )


def delete(evening: Evening, match_id: int) -> None:
    if match_id == evening.current:
        raise RefusalError("playing", 409)
    if match_id not in evening.filed:
        raise RefusalError("no_such_match", 404, match=match_id)
    copies = {one.id for one in evening.filed.values() if one.uid == evening.filed[match_id].uid} - {evening.current}
    evening.filed = {number: filed for number, filed in evening.filed.items() if number not in copies}
    if evening.rematched and evening.rematched.match_id in copies:
        evening.rematched = None
    evening.history += 1
    evening.write(lambda store: store.delete(*copies))
    evening.afterwards += (evening.shrink, partial(drop_retired, boxes.in_use(evening)))


def _has(events: Sequence[Event], other: Sequence[Event]) -> bool:
    """Whether one account of a match has all that another has. No card of a hand is compared."""
    own, others = ([event.written() for event in record.public(one)] for one in (events, other))
    more = (
        sum(isinstance(e, kind) for e in events) >= sum(isinstance(e, kind) for e in other)
        for kind in (Hand, Reference)
    )
    return own[: len(others)] == others and all(more)


def _import(evening: Evening, referee: Referee, events: Sequence[Event]) -> tuple[int, Outcome]:
    header, entries, digest = referee.header, tuple(map(Entry, events)), record.digest(referee.header, events)
    said = header.written()
    uid = digest if said.get("id") in (None, "") else str(said["id"])
    about = {"summary": summary_of(referee), "imported": True} | (
        {"started": said["started"]} if history.moment(said.get("started")) else {}
    )
    if not (filed := next((one for one in evening.filed.values() if one.uid in (uid, digest)), None)):
        deck = said.get("deck") if said.get("deck") in list(shelf()) else None
        people = matches.meet(evening, evening.read_people(uid), header.players, elsewhere=True)
        return matches.file_new(evening, header, entries, uid=uid, deck=deck, people=people, **about), "new"
    old_header, old = evening.read_match(filed.id)
    stored = [entry.event for entry in old]
    alike = (old_header.game, old_header.rules) == (header.game, header.rules)
    if alike and _has(stored, events):
        return filed.id, "known"
    if not (alike and _has(events, stored)) or exports.is_secret(filed, filed.id == evening.current):
        return filed.id, "differs"
    pictures = {entry.event.as_line(): entry.picture for entry in old}
    entries = tuple(replace(entry, picture=pictures.get(entry.event.as_line())) for entry in entries)
    people = matches.meet(evening, filed.people[: len(old_header.players)], header.players, elsewhere=True)
    evening.file(filed, people=people, **about)
    evening.write(lambda store: store.keep(filed.id, header, entries))
    return filed.id, "updated"


def import_record(session: Session, content: bytes) -> Json:
    """A match that is here already is replaced only by a record that goes on from it."""
    referee, events = record.parse(content, start_referee)
    limits.check_size(0, len(record.written(referee.header, events).encode()))
    match_id, outcome = session.change(_import, referee, events)
    return {"id": match_id, "outcome": outcome}
