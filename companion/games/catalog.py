"""The games. A new one is an entry here, with its rules, estimator, deck shape, demo and page module."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from companion.core.errors import RefusalError
from companion.core.events import Event, Header
from companion.core.match import Entry
from companion.core.referee import Referee
from companion.core.verdict import Rules
from companion.games.deck_shape import DeckShape
from companion.games.estimator import Estimator
from companion.games.happy_families import film as family_film
from companion.games.happy_families import view as family_view
from companion.games.happy_families.deck import FamilyDeck
from companion.games.happy_families.estimator import FamilyEstimator
from companion.games.happy_families.rules import HappyFamilies
from companion.games.love_letter import film as letter_film
from companion.games.love_letter import view as letter_view
from companion.games.love_letter.deck import LetterDeck
from companion.games.love_letter.estimator import LetterEstimator
from companion.games.love_letter.rules import LoveLetter
from companion.games.seats import Place, Seats
from companion.games.sightings import Sightings
from vision.capture.frames import Frame
from vision.cards.deck import Deck


@dataclass(frozen=True)
class Game:
    name: str
    rules: type[Rules]
    estimator: Callable[[Seats, Sightings], Estimator]
    deck_shape: DeckShape
    bundled_deck: str
    demo: Callable[[Deck, Sequence[Place]], Iterator[Frame]]
    shapes: tuple[type, ...]
    """The types of what it adds to the pages' state."""
    boxes: Mapping[str, str]
    """The rule set of each box that people buy, and the naming of its cards in the language files, if it has one."""
    demo_rules: str = "standard"
    kit: tuple[str, ...] = ()
    """The pictures of what else is in its box."""

    def page_files(self) -> dict[str, Path]:
        """The files that draw this game on the scoreboard, starting from `page.js`."""
        folder = Path(__file__).parent / self.name.replace("-", "_")
        return {path.name: path for path in folder.iterdir() if path.suffix in (".js", ".css")}


GAMES = {
    game.name: game
    for game in (
        Game(
            "love-letter",
            LoveLetter,
            LetterEstimator,
            LetterDeck(),
            "court",
            letter_film.demo,
            letter_view.SHAPES,
            {"2019": "asmodee", "aeg": "", "standard": "", "kanai": "kanai"},
            kit=("reference.png",) * 4 + ("hearts.png",) * 2,
        ),
        Game(
            "happy-families",
            HappyFamilies,
            FamilyEstimator,
            FamilyDeck(),
            "animals",
            family_film.demo,
            family_view.SHAPES,
            {"standard": ""},
            "last-family",
        ),
    )
}


def game_named(name: str) -> Game:
    if name.casefold() not in GAMES:
        raise RefusalError("no_game", name=repr(name), choices=list(GAMES))
    return GAMES[name.casefold()]


def start_referee(header: Header, events: Iterable[Event] = ()) -> Referee:
    return Referee(game_named(header.game).rules(), header, events)


def referee_of(header: Header, entries: Iterable[Entry]) -> Referee:
    return start_referee(header, (entry.event for entry in entries))
