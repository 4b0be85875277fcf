"""Pictures that corrections add to the deck."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from companion.core.match import Entries, Entry, in_common
from companion.decks.shelf import lesson_path, write_card
from companion.live.evening import Evening
from vision.capture.photos import read_photo
from vision.errors import InputError


def learn(evening: Evening, entry: Entry, card: str) -> None:
    """Add the camera's picture of a corrected play."""
    packed = evening.read_picture(f"{entry.picture}.card")
    if packed and entry.picture and card in evening.cards and evening.camera.reader:
        picture = read_photo(packed)[0]
        write_card(lesson_path(evening.choices.folder, card, entry.picture), picture)
        evening.afterwards += (partial(evening.camera.learn, card, picture),)


def _named(entries: Entries) -> dict[str, str]:
    return {entry.picture: card for entry in entries if entry.picture and (card := getattr(entry.event, "card", None))}


@contextmanager
def kept_true(evening: Evening) -> Iterator[None]:
    """A picture goes again once its play is said to be another card."""
    before = evening.match.entries
    yield
    same = in_common(before, evening.match.entries)
    was, now = _named(before[same:]), _named(evening.match.entries[same:])
    for shot, card in was.items():
        if now.get(shot, card) != card and (path := lesson_path(evening.choices.folder, card, shot)).exists():
            path.unlink()
            with suppress(InputError):  # A deck that has been damaged meanwhile must not stop the correction.
                evening.take_deck(evening.choices, afresh=True)
