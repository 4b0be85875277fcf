"""An honest table that taps in its cards, but leaves out showdowns and lets the wrong player start."""

from companion.games.love_letter.players import LetterGame
from tests.evenings.letter import CardsAlone
from tests.evenings.table import expect

ROUNDS = 3


class Careless(CardsAlone):
    def __init__(self, table, seed, slip, answers):
        """The `slip` is `showdown` or `starter`, and is made in half of the rounds."""
        super().__init__(table, seed)
        self.slip, self.careful, self.silent = slip, True, not answers

    def play_a_round(self):
        slips, winners = self.rng.random() < 0.5, self.truth.game.winners if self.rounds else []
        others = [player for player in range(self.players) if player not in winners]
        starters = (others if slips and self.slip == "starter" else winners) or range(self.players)
        game = LetterGame(self.rules, self.players, self.rng, first=self.rng.choice(starters)).play()
        if slips and self.slip == "showdown":
            game.events = [event for event in game.events if getattr(event, "role", None) != "show"]
        self.play(game)

    def check(self, match):
        """A screen that has not been told of a deal cannot know whose turn it is, so only the hearts are checked."""
        true = self.scores(self.rounds)
        expect(all(a <= b for a, b in zip(match["scores"], true, strict=True)), f"{match['scores']}", "wrong heart")


def play_carelessly(table, slip, answers, seed):
    evening = Careless(table, seed, slip, answers)
    for _ in range(ROUNDS):
        evening.play_a_round()
        if max(evening.scores(evening.rounds)) >= table.screen.match()["goal"]:
            break
    if answers:
        if "end" in table.screen.match()["moves"]:
            table.screen.tell({"event": "end"})
        evening.settle()
