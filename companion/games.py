"""The games. A new one is an entry here, with its rules, watcher, deck shape, demo and page module."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from companion.decks.shapes import DeckShape, FamilyDeck, LetterDeck
from companion.demo import family_film, letter_film
from companion.match import Match
from companion.rules.happy_families.rules import HappyFamilies
from companion.rules.love_letter.rules import LoveLetter
from companion.rules.verdict import Rules
from companion.watchers.happy_families import FamilyWatcher
from companion.watchers.love_letter import LetterWatcher
from companion.watchers.seats import Place, Seats
from companion.watchers.watcher import Watcher
from vision.capture.frames import Frame
from vision.cards.deck import Deck
from vision.errors import InputError
from vision.geometry import Quad


@dataclass(frozen=True)
class Game:
    name: str
    rules: Rules
    watcher: Callable[[Match, Seats, Callable[[Quad], str | None]], Watcher]
    deck_shape: DeckShape
    bundled_deck: str
    demo: Callable[[Deck, Sequence[Place]], Iterator[Frame]]
    demo_rules: str = "standard"


GAMES = {
    game.name: game
    for game in (
        Game("love-letter", LoveLetter(), LetterWatcher, LetterDeck(), "court", letter_film.demo),
        Game(
            "happy-families", HappyFamilies(), FamilyWatcher, FamilyDeck(), "animals", family_film.demo, "last-family"
        ),
    )
}


def game_named(name: str) -> Game:
    if name.casefold() not in GAMES:
        raise InputError(f"there is no game called {name!r}; choose {' or '.join(GAMES)}")
    return GAMES[name.casefold()]
