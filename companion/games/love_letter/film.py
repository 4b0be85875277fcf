"""Films simulated rounds of Love Letter."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from random import Random

import numpy as np

from companion.core.events import Aside, Card, Draw, Event, Hand, Header
from companion.core.referee import Referee
from companion.games.love_letter.editions import EDITIONS
from companion.games.love_letter.players import LetterGame
from companion.games.love_letter.rules import LoveLetter
from companion.games.seats import Place
from vision.cards.deck import BACK, Deck
from vision.geometry import Array, Picture
from vision.synthetic import handling, props, wear
from vision.synthetic.hand import Gesture, pause
from vision.synthetic.hand import Hand as Arm
from vision.synthetic.handling import DrawPile
from vision.synthetic.people import LIVELY_MANNERS, Manners, Person, Secret
from vision.synthetic.stage import WEBCAM, Frames, Stage, Thing
from vision.synthetic.things import Spot, axes
from vision.synthetic.truth import Truth


@dataclass(frozen=True)
class Habits(Manners):
    """How a table plays. Each number is the chance of doing it at a card, unless it says otherwise."""

    stacked: bool = False
    one_pile: bool = False
    pile_in_view: bool = True
    nudge: float = 0
    linger: float = 0
    """The hand stays on the card while the others play on."""
    two_at_once: float = 0
    beside: float = 0
    in_the_air: float = 0
    """Somebody lifts their secret card with its face to the camera."""
    face_down: float = 0
    """Somebody lays their secret card face down until they need it."""
    lamp: float = 0
    bump: float = 0
    hurry: float = 0
    toss: float = 0
    mug: float = 0
    untidy: float = 0
    """For each player and round: the pile is a heap."""
    squared: float = 0
    """For each player and round: a pile that is no heap is stacked, and not splayed."""
    dealing: bool = False
    swaps: bool = False
    """A King's swap is passed across the table."""
    hearts: bool = False
    turn_up: float = 0
    """For each round: the set-aside card is looked at afterwards."""
    gathering: float = 0
    """For each round: the piles are dragged together, face up, before they are taken away."""
    to_the_middle: float = 0
    """The card is tossed towards the middle, and drawn back to its pile once the others have seen it."""
    counting: float = 0
    """Somebody lifts their pile to look through it."""
    sleeves: bool = False
    bent: bool = False


LIVELY = Habits(
    **asdict(LIVELY_MANNERS),
    nudge=0.1,
    linger=0.12,
    two_at_once=0.4,
    beside=0.1,
    in_the_air=0.04,
    face_down=0.15,
    hurry=0.35,
    toss=0.2,
    mug=0.06,
    untidy=0.35,
    squared=0.35,
    dealing=True,
    swaps=True,
    hearts=True,
    turn_up=0.4,
    gathering=0.7,
)
"""Every habit of people. The lamp and the camera are left alone."""


class LetterFilm:
    def __init__(self, stage: Stage, deck: Deck, places: Sequence[Place], habits: Habits) -> None:
        self._stage, self._habits, self._truth = stage, habits, Truth(stage.painter)
        self.laid, self.held = self._truth.laid, self._truth.held
        self._people = [stage.seat(stage.on_table(place), habits) for place in places]
        self._sprites = {name: stage.card(faces[0], stage.middle, 0).sprite for name, faces in deck.pictures.items()}
        self._mugs: dict[Person, Thing] = {}
        for person in self._people[::2] if habits.mug else []:
            at = person.spot(3.1 * person.player.side, -0.3)
            self._mugs[person] = Thing(props.mug(stage.rng), at, person.angle, 1.1 * stage.unit)
        stage.things += self._mugs.values()
        self._dim = False

    def round(self, game: LetterGame, dispute: int | None = None) -> Frames:
        """Play stops for a while after the event numbered `dispute`."""
        for frame in self._round(game, dispute):
            self._truth.note(frame[1], self._people)
            yield frame

    def _round(self, game: LetterGame, dispute: int | None) -> Frames:
        stage, habits = self._stage, self._habits
        self._dealer, self._asides = self._people[game.first], list[Thing]()
        self._heaps = {person for person in self._people if stage.chance(habits.untidy)}
        self._stacks = {person for person in self._people if habits.stacked or stage.chance(habits.squared)}
        self._shared, self._at_the_pile = list[Thing](), list[Arm]()
        events = list(game.events)
        seen = [event for event in events if not isinstance(event, Hand)]
        yield from self._deal(game, events)
        while events:
            event, hurried = events.pop(0), stage.chance(habits.hurry)
            if isinstance(event, Card):
                cards, twin = [event], events[0] if events else None
                own = event.card != "king"  # The card after a King has yet to be handed over.
                if own and isinstance(twin, Card) and twin.player == event.player and stage.chance(habits.two_at_once):
                    cards.append(twin)
                    events.pop(0)
                yield from self._lay(cards, hurried)
                if dispute is not None and any(card is seen[dispute] for card in cards):
                    yield from stage.wait(12)
                else:
                    yield from self._fidget(self._people[event.player])
                if event.card == "king" and event.target is not None:
                    yield from self._swap(self._people[event.player], self._people[event.target])
            elif isinstance(event, Draw):
                count = 1
                while not isinstance(hand := events.pop(0), Hand):
                    count += 1
                yield from self._draw(hand, self._pile, count, hurried)
            elif isinstance(event, Hand) and len(event.cards) > len(self._people[event.player].cards):
                yield from self._draw(event, self._spare, 1, hurried)
            elif isinstance(event, Hand):
                person = self._people[event.player]
                yield from stage.act(person.player, self._pile.take_back(person, self._secrets(event.cards)))
        yield from self._finish(game)

    def _secrets(self, names: Sequence[str]) -> list[Secret]:
        return [Secret(name, self._worn(name), self._sprites[BACK]) for name in names]

    def _worn(self, name: str) -> Picture:
        """No two cards are bent alike, or catch the lamp alike."""
        sprite, rng = self._sprites[name], self._stage.rng
        sprite = wear.sleeved(sprite, rng) if self._habits.sleeves else sprite
        return wear.bent(sprite, rng) if self._habits.bent else sprite

    def _does(self, chance: float) -> bool:
        """A habit that this table does not have uses no random number, so that adding one changes no other film."""
        return chance > 0 and self._stage.chance(chance)

    def _middle(self, cards: float) -> Array:
        return np.asarray(self._stage.middle + (cards * self._stage.unit, 0))

    def _deal(self, game: LetterGame, events: list[Event]) -> Frames:
        """Use up the events before the first draw."""
        stage, habits, dealer, back = self._stage, self._habits, self._dealer, self._sprites[BACK]
        opening = [events.pop(0) for _ in range([type(event) for event in events].index(Draw))]
        left = sum(EDITIONS[game.rules].copies.values()) - 1 - len(opening)
        self._pile = DrawPile(stage, back, self._middle(-0.55), left, habits.pile_in_view, 3 if habits.untidy else 1)
        self._spare = DrawPile(stage, back, self._middle(-1.5), 1, habits.pile_in_view, 1)
        source = self._pile if habits.dealing and habits.pile_in_view else None
        if habits.pile_in_view:
            yield from stage.act(dealer.player, handling.deal(dealer, self._pile.layers, None))
            yield from stage.act(dealer.player, handling.deal(dealer, self._spare.layers, source))
        for event in opening:
            if isinstance(event, Aside):
                at, angle = handling.roughly(stage, self._middle(0.45 + 0.85 * len(self._asides)), 0)
                self._asides.append(thing := Thing(self._worn(event.card), at, angle, stage.unit))
                yield from stage.act(dealer.player, handling.deal(dealer, [thing], source))
                self._truth.lay(None, event.card, thing)
                yield from stage.wait(0 if source else 0.8)
            elif isinstance(event, Hand):
                person = self._people[event.player]
                if habits.dealing:
                    thing = Thing(back, person.beside(person.keeper), stage.rng.normal(person.angle, 0.4), stage.unit)
                    yield from stage.act(dealer.player, handling.deal(dealer, [thing], source, tossed=True))
                    person.face_down = [thing]
                    person.keeper.do(pause(stage.rng.uniform(0.2, 1)))
                    person.keeper.do(person.pick_up())
                person.hold(self._secrets(event.cards))

    def _ready(self, person: Person) -> Frames:
        """Whoever has to act first puts down their mug and picks up their card."""
        yield from self._stage.finish(person.keeper, person.player)
        if person.face_down:
            yield from self._stage.act(person.keeper, person.pick_up())

    def _draw(self, hand: Hand, pile: DrawPile, count: int, hurried: bool) -> Frames:
        stage, person = self._stage, self._people[hand.player]
        yield from stage.wait(0 if hurried else stage.rng.uniform(0.6, 1.1))
        yield from self._ready(person)
        yield from stage.act(person.player, pile.draw(person, count, self._secrets(hand.cards)))

    def _pile_of(self, person: Person) -> list[Thing]:
        return self._shared if self._habits.one_pile else person.pile

    def _make_way(self) -> Frames:
        """No card goes under another player's hand: one that is on the shared pile leaves as the next comes."""
        yield from self._stage.finish(*self._at_the_pile)
        while self._at_the_pile:
            self._at_the_pile.pop().relax()

    def _next_spot(self, person: Person, last: Spot | None, together: bool) -> Spot:
        """Cards that go down `together` are spread, even on a stack: the others have to see both."""
        stage, rng, along = self._stage, self._stage.rng, axes(person.angle)[0] * self._stage.unit
        if self._habits.one_pile:
            beside = (
                last[0] + 0.24 * along
                if last and together
                else self._middle(0.5) + (0, 1.2 * stage.unit * bool(self._asides))
            )
            return beside + rng.normal(0, 0.08 * stage.unit, 2), rng.normal(person.angle, 0.3)
        if person in self._heaps and not together:
            upside_down = np.pi * stage.chance(0.2)
            return person.seat + rng.normal(0, 0.14 * stage.unit, 2), rng.normal(person.angle, 0.3) + upside_down
        if last is None:
            return handling.roughly(stage, person.seat - 0.4 * along, person.angle)
        apart = len(person.pile) == 1 and stage.chance(self._habits.beside)
        step = 0.85 if apart else 0 if person in self._stacks and not together else 0.24
        return handling.roughly(stage, last[0] + step * along, person.angle)

    def _lay(self, cards: Sequence[Card], hurried: bool) -> Frames:
        stage, habits, person = self._stage, self._habits, self._people[cards[0].player]
        # With two cards there is a choice to think about. A last card is put down by the hand that holds it.
        choosing = len(person.cards) > 1
        yield from stage.wait(stage.rng.uniform(0.6, 2.0 if choosing else 1.2) * (0.3 * choosing if hurried else 1))
        yield from self._ready(person)
        yield from self._make_way()
        hand, pile = person.player if len(person.cards) > len(cards) else person.keeper, self._pile_of(person)
        person.player.relax()
        wide = len(cards) == 1 and not habits.one_pile and self._does(habits.to_the_middle)
        spots: dict[Thing, Spot] = {}

        def gesture() -> Gesture:
            yield from person.pull(hand, [card.card for card in cards])
            last = (pile[-1].at, 0.0) if pile else None
            for thing in hand.load:
                spots[thing] = last = self._next_spot(person, last, bool(spots))
            if wide:
                out = person.seat + (stage.middle - person.seat) * stage.rng.uniform(0.3, 0.6)
                yield from hand.toss(thing, handling.roughly(stage, out, person.angle, 8))
            elif len(cards) == 1 and stage.chance(habits.toss):
                yield from hand.toss(thing, handling.roughly(stage, *spots[thing], 3))
            else:
                yield from hand.put(spots, 0.35 if hurried else None, 0.1 if hurried else 0.25)
            pile.extend(spots)
            for card, thing in zip(cards, spots, strict=True):
                self._truth.lay(card.player, card.card, thing)
            if stage.chance(habits.linger):
                hand.relax(handling.linger(hand, thing, stage.rng.uniform(1.5, 6)))
                self._at_the_pile += [hand] * habits.one_pile

        yield from stage.act(hand, gesture())
        if wide:
            person.player.do(handling.draw_back(person.player, spots, stage.rng.uniform(0.8, 4)))

    def _swap(self, one: Person, other: Person) -> Frames:
        yield from self._stage.wait(0.8)
        for person in (one, other):
            yield from self._ready(person)
        if self._habits.swaps:
            for giver, taker in ((one, other), (other, one)):
                giver.keeper.do(giver.put_down(taker.beside(taker.keeper)))
            yield from self._stage.finish(one.keeper, other.keeper)
            one.face_down, other.face_down = other.face_down, one.face_down
        given = one.cards
        one.hold(other.cards)
        other.hold(given)
        for person in (one, other):
            person.keeper.do(person.pick_up())

    def _fidget(self, last: Person) -> Frames:
        """What people do after a card. Play goes on meanwhile, unless it needs the hand that is busy."""
        stage, habits = self._stage, self._habits
        person = self._people[stage.rng.integers(len(self._people))]
        if self._pile_of(person) and stage.chance(habits.nudge):
            yield from self._make_way()
            person.player.do(handling.nudge(person.player, self._pile_of(person), 1 if person is last else 0.3))
            self._at_the_pile += [person.player] * habits.one_pile
        if person.pile and self._does(habits.counting):
            person.player.do(handling.count(person, person.pile))
        if person.keeper.fan and stage.chance(habits.in_the_air):
            person.keeper.do(person.look(stage.rng.uniform(1, 5), faces=True))
        if stage.chance(habits.face_down):
            person.keeper.do(person.put_down(person.beside(person.keeper)))
        if self._mugs and stage.chance(habits.mug):
            drinker = last if last in self._mugs else next(iter(self._mugs))
            drinker.player.do(pause(1))
            drinker.player.do(drinker.sip(self._mugs[drinker], on_pile=stage.chance(0.3)))
        if stage.chance(habits.lamp):
            yield from stage.wait(0.5)
            self._dim = not self._dim
            stage.switch_lamp(0.55 if self._dim else 1)
            yield from stage.wait(1)
        if stage.chance(habits.bump):
            yield from stage.wait(0.5)
            stage.bump()
            yield from stage.wait(1)

    def _finish(self, game: LetterGame) -> Frames:
        stage, habits, dealer = self._stage, self._habits, self._dealer
        hands = [hand for person in self._people for hand in (person.keeper, person.player)]
        yield from stage.wait(2 if habits.hearts else 3)
        yield from stage.finish(*hands)
        if self._spare.layers and habits.pile_in_view and stage.chance(habits.turn_up):
            # Any card that nobody has seen could be the one set aside.
            seen = Counter(event.card for event in game.events if isinstance(event, Card | Aside))
            seen.update(card.name for person in self._people for card in person.cards)
            unseen = list((Counter(EDITIONS[game.rules].copies) - seen).elements())
            face = self._worn(unseen[stage.rng.integers(len(unseen))])
            yield from stage.act(dealer.player, handling.turn_up(dealer.player, self._spare.layers[0], face))
            yield from stage.wait(1.5)
        for person, hearts in zip(self._people, game.hearts, strict=True):
            for _ in range(hearts * habits.hearts):
                at = person.spot(stage.rng.uniform(-0.8, 0.8), -stage.rng.uniform(0.85, 1))
                token = Thing(props.heart(), at, stage.rng.uniform(0, 6), 0.2 * stage.unit)
                yield from stage.act(dealer.player, handling.deal(dealer, [token], None))
        # A winner who never had to show their card hands it in face down.
        for person in self._people:
            person.keeper.do(person.put_down(person.beside(person.keeper)) if habits.dealing else pause(0))
        yield from stage.finish(*hands)
        self._truth.close()
        heaps = [person.pile + person.face_down for person in self._people]
        heaps += [self._shared, self._asides]
        heaps += [[thing for thing in self._spare.layers + self._pile.layers if thing in stage.things]]
        for person in self._people:
            person.pile, person.face_down = [], []
            person.hold([])
        yield from self._make_way()
        yield from stage.act(dealer.player, handling.gather(dealer, heaps, stage.chance(habits.gathering)))
        yield from stage.wait(2)


def _refereed(game: LetterGame) -> Referee:
    return Referee(
        LoveLetter(), Header(game="love-letter", players=tuple(map(str, range(game.players)))), game.seen("draws")
    )


def demo_rounds(players: int) -> list[LetterGame]:
    """A whole match. Its first round has a kept Countess, of the kind that cards alone can prove."""
    rng, rounds, hearts = Random(4), list[LetterGame](), [0] * players
    while max(hearts) < 7 - players:
        game = LetterGame(
            "standard", players, rng, None if rounds else "countess", rounds[-1].winners[0] if rounds else 0
        )
        referee = _refereed(game.play())
        calls = [(call.rule, call.players) for call in referee.rounds[0].calls]
        if game.winners == referee.result(0).winners != [] and calls == (
            [] if rounds else [("countess", [game.culprit])]
        ):
            rounds.append(game)
            hearts[game.winners[0]] += 1
    return rounds


def demo(deck: Deck, places: Sequence[Place]) -> Frames:
    stage = Stage(WEBCAM, np.random.default_rng(3))
    stage.clutter()
    yield from stage.wait(0.5)
    film = LetterFilm(stage, deck, places, LIVELY)
    for game in demo_rounds(len(places)):
        calls = _refereed(game).rounds[0].calls
        yield from film.round(game, dispute=calls[0].line - 2 if calls else None)
