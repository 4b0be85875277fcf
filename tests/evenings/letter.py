"""An evening of Love Letter with cards alone. The other modes add to it."""

from random import Random

from companion.core.match import FIRST_LINE
from companion.games.love_letter.players import CLASSIC, LetterGame
from tests.evenings.letter_truth import Truth
from tests.evenings.table import FaultError, expect
from tests.helpers import NAMES

_HEARTS = {"standard": (5, 4, 3), "aeg": (7, 5, 4), "2019": (6, 5, 4, 3, 3), "kanai": (7, 5, 4)}


class CardsAlone:
    checks = "table"

    def __init__(self, table, seed, cheat=None, rules=None):
        """With a `cheat`, or "none", four careful players play, by `standard` unless other `rules` are given."""
        self.table, self.rng, self.cheat, self.counts = table, (rng := Random(seed)), cheat, table.counts
        self.careful = cheat is not None
        self.rules = rules or ("standard" if cheat else rng.choice(["standard", "standard", "aeg", "2019"]))
        self.players = 4 if cheat else rng.randint(2, len(_HEARTS[self.rules]) + 1)
        self.phones, self.enters_asides = [table.screen], rng.random() < 0.5
        self.rounds, self.laid, self.called, self.silent = [], [], False, False
        """The rounds of this match; and each card on the record, with whether it opened a round."""
        table.start(self.players, rules=self.rules, options={"checks": self.checks})
        self.match_id, self.won = table.session.match_id, []

    @property
    def truth(self):
        return self.rounds[-1]

    def sometimes(self, chance):
        return not self.careful and self.rng.random() < chance

    def tap(self, count=1):
        self.counts["taps"] += count

    def play_a_round(self):
        starters = (self.truth.game.winners if self.rounds else []) or range(self.players)
        if max(self.scores(self.rounds), default=0) >= _HEARTS[self.rules][self.players - 2]:
            self.won, self.rounds = self.rounds, []
        self.silent = self.sometimes(0.15)
        self.play(LetterGame(self.rules, self.players, self.rng, first=self.rng.choice(starters)).play())
        if self.sometimes(0.15) and "end" in self.table.screen.match()["moves"]:
            self.table.screen.tell({"event": "end"})
            self.step()
        # The table has its own hearts, so it knows when the match is won.
        if max(self.scores(self.rounds)) >= _HEARTS[self.rules][self.players - 2]:
            self.settle()

    def play(self, game):
        self.rounds.append(truth := Truth(game))
        self.table.log.append(f"-- round: {[(c.player, c.card, c.role, c.target, c.guess) for c in truth.cards]}")
        self.play_the_cards(truth)

    def play_the_cards(self, truth):
        for aside in truth.asides if self.enters_asides else ():
            self.table.screen.tell(aside.known())
            self.step()
        self.dealt()
        while not (truth.done or self.called):
            card = truth.cards[truth.laid]
            if drawn := truth.before[truth.laid]:
                truth.hands[card.player].append(drawn)
                self.drew(card.player)
            self.lay(card)
            self.after(card)
        self.winner_shows()

    def dealt(self):
        pass

    def drew(self, player):
        pass

    def after(self, card):
        self.step()

    def as_entered(self, card):
        return {"event": "card", "player": card.player, "card": card.card}

    def lay(self, card, event=None):
        event, truth = event or self.as_entered(card), self.truth
        wrong = self.rng.choice([{"card": self.rng.choice(CLASSIC)}, {"player": self.rng.randrange(self.players)}])
        wrong = {"event": "card", "player": card.player, "card": card.card} | wrong
        if not (self.sometimes(0.04) and self.table.mistap(self.rng, wrong, event)):
            self.table.screen.tell(event)
        self.laid.append((card, truth.laid == 0))
        truth.hands = {player: list(cards) for player, cards in truth.after[truth.laid].items()}
        truth.laid += 1

    def winner_shows(self, chance=0.15):
        truth = self.truth
        if truth.game.reason == "last-in" and truth.hands[winner := truth.game.winners[0]] and self.sometimes(chance):
            card = truth.cards[-1].model_copy(update={"player": winner, "card": truth.hands[winner][0], "role": "show"})
            truth.cards.append(card := card.model_copy(update={"target": None, "guess": None}))
            truth.before.append(None)
            truth.after.append(truth.hands | {winner: []})
            self.lay(card, CardsAlone.as_entered(self, card))
            self.step()

    def step(self):
        """After each step every phone is read, and unless the table is silent it does what the screen asks."""
        if self.sometimes(0.004):
            self.table.restart()
        for _ in range(60):
            match = self.look()
            if self.called or self.silent or self.sometimes(0.3) or not self.obey(match):
                return match
        raise FaultError("dead end", "the screen keeps asking")

    def settle(self):
        self.silent = False
        for _ in range(60):
            if not self.obey(match := self.look()):
                break
        expect(self.called or match["scores"] == self.scores(self.rounds), "the hearts were not given", "dead end")

    def place_of(self, line):
        """Which card of the evening a line is, or comes before. People at the table know what a question is about."""
        return len(self.laid) - sum(e.event == "card" for e in self.table.session.match.events[line - FIRST_LINE :])

    def cheated(self):
        """The play that a table with a good nose would challenge."""
        game = self.truth.game
        return [] if self.called else [game.events[game.cheated_at - (game.cheat == "guard")]]

    def drew_for(self, card):
        """Then it was laid on its player's turn, and was not lost with to a Guard or a Baron."""
        return any(
            card is laid and drawn
            for truth in self.rounds
            for laid, drawn in zip(truth.cards, truth.before, strict=True)
        )

    def obey(self, match):
        for doubt in match["round"]["now"]["doubts"]:
            if doubt["pressing"] or self.sometimes(0.1):
                card, opens = [*self.laid, (None, self.truth.laid == 0)][self.place_of(doubt["line"])]
                yes = opens if doubt["player"] is None else card.role == "discard" and not self.drew_for(card)
                self.table.screen.do("POST", f"doubts/{doubt['id']}", {"answer": "yes" if yes else "no"})
                self.counts["questions"] += 1
                self.tap()
                return True
        for question in match["questions"]:
            game = self.of(match)[question["round"] - 1].game
            spy = next((player for player, hearts in enumerate(game.hearts) if hearts > (player in game.winners)), None)
            self.table.screen.tell({"event": "answer", "winners": game.winners, "spy": spy}, after=question["after"])
            return True
        return False

    def scores(self, rounds):
        return [sum(truth.game.hearts[p] for truth in rounds if truth.decided) for p in range(self.players)]

    def of(self, match):
        """The rounds that this match should have. A rematch shows only once its first round is plain."""
        if match["id"] != self.match_id:
            expect(self.won, "a rematch began before the match was won")
            self.match_id, self.won = match["id"], []
        return [*self.won, *self.rounds]

    def look(self):
        states = [phone.state() for phone in self.phones]
        self.counts["steps"] += 1
        match = states[0]["match"]
        calls = [call for state in states for call in (*match["round"]["calls"], *state["me"].get("calls", ()))]
        for call in (call for call in calls if call["doubt"] != "deal"):
            expect(self.truth.game.culprit in call["players"], call["text"], "false call")
            self.called = True
        if (culprit := self.truth.game.culprit) is not None:
            # Whoever discards the Minister for their own Wizard has laid both cards, and is told that they are out.
            self.called |= any(
                said.startswith(f"{NAMES[culprit]} is out, for holding") for said in match["round"]["why"]
            )
        else:
            self.check(match)
            for phone, state in zip(self.phones, states, strict=True):
                expect(state["match"] == match, "two phones have different boards")
                self.check_private(phone, state["me"])
        return match

    def check_private(self, phone, me):
        pass

    def check(self, match):
        rounds, shown = self.of(match), match["round"]
        now, scores = shown["now"], self.scores(self.won or rounds)
        asking = any(doubt["pressing"] for doubt in now["doubts"]) or bool(match["questions"])
        most = self.scores(rounds)
        expect(all(a <= b for a, b in zip(match["scores"], most, strict=True)), f"{match['scores']}", "wrong heart")
        # The last winner's Princess passes for the card that they won with, until their second card follows it.
        just_begun = self.truth.laid == 1 and self.truth.decided and shown["number"] < len(rounds)
        expect(
            asking or just_begun or match["scores"] == scores,
            f"{match['scores']} for {scores}, and no question",
            "dead end",
        )
        goal = _HEARTS[self.rules][self.players - 2]
        expect(all(scores[player] >= goal for player in match["winners"]), "the match is not won", "wrong heart")
        expect(not shown["reminders"] and not shown["asked"], "a reminder for an honest table", "false call")
        if now["in_doubt"]:
            expect(asking, "in doubt, with no question", "dead end")
            return
        if shown["number"] != len(rounds):
            # The screen may still be at the last round: the winner's first card looks like their last.
            waiting = self.truth.laid == 0 or (self.truth.laid == 1 and (shown["winners"] is not None or asking))
            doubted = any(doubt["player"] is None for doubt in now["doubts"])
            expect(doubted or (shown["number"] == len(rounds) - 1 and waiting), f"round {shown['number']}")
            expect(doubted or shown["winners"] in (None, rounds[-2].game.winners), "winners", "wrong heart")
            return
        self.check_the_round(match, self.truth)

    def check_the_round(self, match, truth):
        shown, now = match["round"], match["round"]["now"]
        last, expected = truth.cards[truth.laid - 1], {(step["player"], step["does"]) for step in now["next"]}
        expect([[card["card"] for card in pile] for pile in shown["piles"]] == truth.piles(), "the piles")
        expect(set(now["out"]) <= truth.out | truth.leaving, f"out: {now['out']}")
        expect(truth.out <= {*now["out"], *now["maybe_out"]}, f"in: {truth.out}")
        expect(
            truth.next <= expected or truth.turn <= expected or shown["over"] or shown["winners"] is not None,
            f"next: {expected}",
        )
        expect(now["turn"] is None or truth.turn == {(now["turn"], "play")} or shown["winners"], f"turn: {now['turn']}")
        expect(set(now["protected"]) <= truth.protected, f"protected: {now['protected']}")
        expect(now["pile"] in (None, truth.pile), f"pile: {now['pile']}")
        expect(now["played"] is None or (last.card, last.role) == (now["played"], "play"), f"played: {now['played']}")
        expect(
            shown["winners"] is None or (truth.decided and shown["winners"] == truth.game.winners), "", "wrong heart"
        )
        if aim := now["aim"]:
            expect(last.role == "play" and last.target in aim["targets"], f"aim: {aim}")
        if verdict := now["verdict"]:
            expect(verdict["hit"] == (truth.hands[last.target][0] == last.guess), f"verdict: {verdict}")
        for sentence in shown["why"] if shown["started"] else ():
            scores = self.scores(self.rounds)
            won = any(sentence == f"{NAMES[p]} has enough hearts: {scores[p]}." for p in match["winners"])
            expect(won or len(match["winners"]) > 1 or truth.is_a_reason(sentence), sentence)
