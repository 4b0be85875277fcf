"""An evening of Happy Families, with the asks entered or only the families."""

from random import Random

from companion.core.match import FIRST_LINE
from companion.games.happy_families.players import FamilyGame
from tests.evenings.table import expect
from tests.helpers import NAMES


def _leaders(counts):
    return [player for player, count in enumerate(counts) if count == max(counts) > 0]


class FamiliesAlone:
    kinds = ("family", "pile-empty")

    def __init__(self, table, seed, **printed):
        self.table, self.rng, self.counts = table, (rng := Random(seed)), table.counts
        self.players, self.rules = rng.choice([2, 2, 3, 3, 4, 5, 6]), rng.choice(["standard"] * 5 + ["last-family"])
        self.by_rounds = rng.random() < 0.3
        options = {"score": "rounds"} if self.by_rounds else {}
        self.printed, options = printed, options | printed
        table.start(self.players, game="happy-families", rules=self.rules, options=options)
        self.tallies, self.entered, self.to_come, self.silent = [], [], [], False
        """Each round's families so far; and for each play on the record, whether it opened a round."""

    def events(self):
        events = FamilyGame(self.table.session.evening.cards, self.players, self.rng, **self.printed).play().events
        kinds = [event.event for event in events]
        if self.rules == "standard" and "pile-empty" in kinds:
            events = events[: kinds.index("pile-empty") + 1]
            if events[-2].event == "family" and self.rng.random() < 0.5:
                events[-2:] = reversed(events[-2:])
        return [event for event in events if event.event in self.kinds]

    def play_a_round(self):
        screen = self.table.screen
        self.table.wait(120)
        self.table.log.append("-- round")
        if self.tallies and self.rng.random() < 0.4 and "next_round" in screen.match()["moves"]:
            screen.tell({"event": "round"})
        self.to_come, self.silent = self.events(), self.rng.random() < 0.15
        self.tallies.append([0] * self.players)
        first = True
        while self.to_come:
            self.enter(event := self.to_come[0])
            self.to_come.pop(0)
            self.entered.append(first)
            self.tallies[-1][getattr(event, "player", 0)] += event.event == "family"
            first = False
            self.step()
        if self.rng.random() < 0.15 and "end" in screen.match()["moves"]:
            screen.tell({"event": "end"})
            self.step()

    def enter(self, event):
        told = event.known() | {"cards": None} | ({"lucky": None} if self.rng.random() < 0.8 else {})
        told = {name: value for name, value in told.items() if value is not None}
        wrong = {"given": not event.given} if event.event == "ask" else {"player": self.rng.randrange(self.players)}
        if event.event != "pile-empty" and self.rng.random() < 0.02 and self.table.mistap(self.rng, told | wrong, told):
            return
        if self.table.screen.refusal("POST", "events", {"event": told}):
            # "Already on the table. If you have dealt again, tap Next round first."
            self.settle(partly=True)
            if self.table.screen.refusal("POST", "events", {"event": told}):
                expect("next_round" in self.table.screen.match()["moves"], "no Next round", "dead end")
                self.table.screen.tell({"event": "round"})
                self.table.screen.tell(told)

    def step(self):
        if self.rng.random() < 0.002:
            self.table.restart()
        while (match := self.look()) and not self.silent and self.rng.random() < 0.7 and self.obey(match):
            pass

    def settle(self, partly=False):
        for _ in range(60):
            if not self.obey(match := self.look()):
                break
        expect(partly or match["scores"] == self.scores(), "the score was not given", "dead end")

    def obey(self, match):
        for doubt in (doubt for doubt in match["round"]["now"]["doubts"] if doubt["pressing"]):
            later = self.table.session.match.events[doubt["line"] - FIRST_LINE :]
            if "yes" in doubt["answers"]:
                answer = "yes" if self.entered[-sum(event.event in self.kinds for event in later)] else "no"
            elif len(self.to_come) == 1:
                continue  # The last card's family is about to go down.
            else:
                answer = "no"
            self.table.screen.do("POST", f"doubts/{doubt['id']}", {"answer": answer})
            self.counts["questions"] += 1
            return True
        return False

    def scores(self):
        over = self.tallies[: len(self.tallies) - bool(self.to_come)]
        if self.by_rounds:
            return [sum(player in _leaders(tally) for tally in over) for player in range(self.players)]
        return [sum(tally[player] for tally in self.tallies) for player in range(self.players)]

    def look(self):
        match, scores = self.table.screen.match(), self.scores()
        self.counts["steps"] += 1
        shown, now = match["round"], match["round"]["now"]
        asking = any(doubt["pressing"] for doubt in now["doubts"])
        expect(all(call["doubt"] == "deal" for call in shown["calls"]), shown["calls"], "false call")
        expect(not shown["reminders"], shown["reminders"], "false call")
        if shown["winners"] is not None and shown["number"] == len(self.tallies):
            # A family that changes nothing may still be on its way.
            tally = list(self.tallies[-1])
            for event in (event for event in self.to_come if event.event == "family"):
                tally[event.player] += 1
            expect(len(self.to_come) <= 1 and shown["winners"] == _leaders(tally), "winners", "wrong heart")
            self.to_come, waiting = [], self.to_come
            scores, self.to_come = self.scores(), waiting
            expect(asking or match["winners"] == _leaders(scores), "the match's winners", "wrong heart")
            for sentence in (sentence for sentence in shown["why"] if "the most" in sentence):
                named = match["winners"] or shown["winners"]
                expect(sentence.startswith(NAMES[named[0]]), sentence)
        expect(all(a <= b for a, b in zip(match["scores"], scores, strict=True)), match["scores"], "wrong heart")
        expect(asking or match["scores"] == scores, f"{match['scores']} for {scores}, and no question", "dead end")
        if now["in_doubt"] or (asking and shown["number"] != len(self.tallies)):
            expect(asking, "in doubt, with no question", "dead end")
            return match
        expect(shown["number"] == len(self.tallies) or not sum(self.tallies[-1]), f"round {shown['number']}")
        if shown["number"] == len(self.tallies):
            self.check_the_round(shown, now, asking)
        return match

    def check_the_round(self, shown, now, asking):
        owners = [laid["player"] for laid in shown["down"].values()]
        expect([owners.count(player) for player in range(self.players)] == self.tallies[-1], "the families")
        expect(self.to_come or shown["winners"] is not None or asking, "the round does not end", "dead end")
        for ask in [event for event in self.to_come[:1] if event.event == "ask"]:
            expect({"player": ask.player, "does": "ask"} in now["next"], f"next: {now['next']}")
            expect(ask.target in now["may_be_asked"] and not now["over"] and not now["out"], now)


class FamiliesWithAsks(FamiliesAlone):
    """The referee counts the pile."""

    kinds = ("ask", "family")

    def events(self):
        events = super().events()
        self.dealt_a_family = events[0].event == "family"
        return events

    def enter(self, event):
        super().enter(event)
        # A family before any ask may as well mean that asks went untold, so then the table has to watch the pile.
        if self.dealt_a_family and len(self.to_come) == 1 and self.table.screen.match()["round"]["now"]["pile"] is None:
            self.table.screen.tell({"event": "pile-empty"})
