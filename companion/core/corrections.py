"""A person's correction of the record: what it outdates, and what the table must be told of it."""

from collections import Counter
from collections.abc import Callable, Iterable

from companion.core.events import Answer, Card, Family, Ruling
from companion.core.language import Text
from companion.core.match import Entries, Entry, Match, in_common, without
from companion.core.now import Phrase
from companion.core.verdict import Call


def _calls(match: Match, first: int) -> dict[tuple[str, str, tuple[int, ...]], tuple[int, Call]]:
    """Each with the index of its round."""
    rounds = enumerate(match.referee.rounds[first:], first)
    return {
        (match.at_line(c.line).id, c.rule, tuple(c.players)): (i, c)
        for i, one in rounds
        for c in one.calls
        if not c.let_go
    }


def _grounds(match: Match, first: int) -> dict[str, object]:
    """For each answer and ruling, by its id, what the table was asked."""
    grounds: dict[str, object] = {}
    for one in match.referee.rounds[first:]:
        if one.answer:
            asked = one.unanswered_result()
            grounds[match.at_line(one.answer_line).id] = asked.winners, [c.known() for c in asked.choices]
        for call in (call for call in one.calls if call.settled_at):
            grounds |= {match.at_line(line).id: (call.rule, call.players) for line in call.settled_at}
    return grounds


def correct(match: Match, start: int, change: Callable[[], None]) -> list[Text | Phrase]:
    """`change` is made from that index on, as one step to undo."""
    first = max(0, match.referee.round_at(start) - 1)
    scores, calls, grounds = match.referee.standing().scores, _calls(match, first), _grounds(match, first)
    change()
    notes: list[Text | Phrase] = []
    now = _grounds(match, first)
    outdated = [entry for entry in match.entries[start:] if grounds.get(entry.id, ...) not in (..., now.get(entry.id))]
    if outdated:
        match.rewrite(without(match.entries, {entry.id for entry in outdated}), undoable=False)
    for kind, key in ((Answer, "note.answer"), (Ruling, "note.ruling")):
        notes += [Phrase(key)] * any(isinstance(entry.event, kind) for entry in outdated)
    for player, (old, score) in enumerate(zip(scores, match.referee.standing().scores, strict=True)):
        notes += [Phrase("note.score", {"player": player, "old": old, "new": score})] * (old != score)
    # The latest round's calls are on every phone anyway, but for those in doubt once it is over.
    rounds, new = match.referee.rounds, [found for key, found in _calls(match, first).items() if key not in calls]
    unshown = [(index, call) for index, call in new if index < len(rounds) - 1 or (call.doubt and rounds[index].end)]
    for index, call in unshown[:1]:
        discreet = not call.confirmed or match.header.option("gentle")
        notes.append(Text((Phrase("note.breach", {"number": index + 1}), *([] if discreet else [call.charge]))))
    return notes


def _laid(entries: Iterable[Entry]) -> Counter[tuple[str, int, str]]:
    events = (entry.event for entry in entries if isinstance(entry.event, Card | Family))
    return Counter((one.event, one.player, one.card if isinstance(one, Card) else one.family) for one in events)


def cards_undone(before: Entries, after: Entries) -> list[Phrase]:
    """The camera may have entered a card or a family since the slip that Undo was meant for."""
    same = in_common(before, after)
    lost = _laid(entry for entry in before[same:] if entry.event.source == "camera") - _laid(after[same:])
    notes = [Phrase(f"note.undone.{kind}", {"player": player, kind: name}) for kind, player, name in lost]
    return notes + [Phrase("note.undone.help")] * any(kind == "card" for kind, _, _ in lost)
