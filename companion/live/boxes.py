"""Choosing the box, and what a change to a deck means for the evening and for past matches."""

import secrets
from pathlib import Path

from companion.core.errors import RefusalError, StaleError
from companion.core.events import fold, is_a_play
from companion.core.home import home
from companion.core.now import Phrase
from companion.decks.keeping import free_name
from companion.decks.shelf import checked_name, drop_retired, is_taught, new_deck_folder
from companion.games.catalog import game_named
from companion.live import matches
from companion.live.evening import Evening
from companion.live.session import Session
from companion.live.setup import Setup
from vision.errors import InputError


def choose(evening: Evening, game: str, deck: str) -> None:
    evening.begin_edit()
    if evening.loaded:
        raise StaleError
    matches.prepare(evening, evening.setup.with_box(game_named(game).name, evening.deck_called(deck)))


def _can_go_on_with(evening: Evening, setup: Setup) -> bool:
    try:
        cards = setup.cards()
    except InputError:
        return False
    shape = game_named(setup.game).deck_shape.header_fields(cards)
    named = {getattr(event, "family", None) for event in evening.match.events} - {None}
    return shape.items() <= evening.match.header.written().items() and named <= {card.split("/")[0] for card in cards}


def change_in_play(evening: Evening, deck: str) -> None:
    """To the one that lies on the table. If nothing would be lost, the table sets up afresh by that box's rules."""
    evening.begin_edit()
    match, setup = evening.match, evening.setup.model_copy(update={"deck": evening.deck_called(deck)})
    begun = any(match.referee.standing()[0]) or any(is_a_play(e) and e.source != "camera" for e in match.events)
    if begun and setup.suits_its_box and _can_go_on_with(evening, setup):
        evening.take_deck(setup)
        evening.file(evening.own_file, deck=setup.deck)
        evening.paused = True  # The cards that were laid out to be taught are no plays.
        evening.note(Phrase("note.taught"))
    else:
        matches.put_away(evening)
        matches.prepare(evening, evening.setup.with_box(setup.game, setup.deck))


def look_again(evening: Evening, folder: Path) -> None:
    """That deck is new, or its pictures have changed."""
    evening.shelf_version = secrets.token_hex(4)
    if folder == evening.deck_folder:
        evening.take_deck(evening.choices, afresh=True)


def in_use(evening: Evening) -> set[str | None]:
    return {evening.choices.deck, *(filed.deck for filed in evening.filed.values())}


def _follow(evening: Evening, old: str, new: str, is_deleted: bool) -> set[str | None]:
    evening.shelf_version = secrets.token_hex(4)
    for filed in [filed for filed in evening.filed.values() if filed.deck == old]:
        evening.file(filed, deck=new)
    if (last := evening.rematched) and last.setup.deck == old:
        evening.rematched = last._replace(setup=last.setup.model_copy(update={"deck": new}))
    if evening.choices.deck == old and is_deleted and not evening.loaded:
        matches.prepare(evening, evening.setup.with_box(evening.choices.game, None))
    elif evening.choices.deck == old:
        evening.take_deck(evening.choices.model_copy(update={"deck": new}))
    return in_use(evening)


def _move(session: Session, folder: Path, to: Path, is_deleted: bool = False) -> None:
    if not is_taught(folder):
        raise RefusalError("deck.not_ours")
    to.parent.mkdir(exist_ok=True)
    folder.rename(to)
    try:
        needed = session.change(_follow, folder.name, to.name, is_deleted)
    except BaseException:
        to.rename(folder)
        raise
    drop_retired(needed)


def rename(session: Session, folder: Path, name: str) -> str:
    to = folder.with_name(checked_name(name)) if fold(name) == fold(folder.name) else new_deck_folder(name)
    _move(session, folder, to)
    return to.name


def delete(session: Session, folder: Path) -> None:
    """Matches that were played with it keep its pictures, under another name."""
    _move(session, folder, home() / "retired" / free_name(f"{folder.name[:26].strip()} (deleted)"), is_deleted=True)
