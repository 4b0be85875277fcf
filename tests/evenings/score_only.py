"""An evening at which only the score is kept, in one tap a round."""

from random import Random

from tests.evenings.table import expect


class ScoreOnly:
    def __init__(self, table, seed):
        self.table, self.rng, self.counts, self.rounds = table, (rng := Random(seed)), table.counts, []
        self.players = rng.randint(2, 4)
        table.start(self.players, game=rng.choice(["love-letter", "happy-families"]), options={"score_only": True})

    def winners(self):
        return sorted(self.rng.sample(range(self.players), self.rng.choice([0, 1, 1, 1, 1, 2])))

    def award(self, phone, winners, edits=None):
        return phone.refusal("POST", "award", {"winners": winners, "edits": edits or phone.state()["edits"]})

    def play_a_round(self):
        (phone, other), winners, rng = self.table.phones[:2], self.winners(), self.rng
        if (match := phone.match())["winners"] and match["goal"]:
            phone.do("POST", "rematch", {"match": match["id"]})
            self.rounds = []
        if rng.random() < 0.15:
            self.award(phone, self.winners())
            self.counts["mis-taps"] += 1
            if rng.random() < 0.5:
                self.table.restart()
            phone.undo()
            self.look()
        edits = phone.state()["edits"]
        expect(not self.award(phone, winners), "the tap was refused", "dead end")
        self.rounds.append(winners)
        self.look()
        if rng.random() < 0.2:
            self.award(other, rng.choice([winners, self.winners()]), rng.choice([edits, None]))
            self.look()
        if rng.random() < 0.1:
            self.correct(phone)

    def correct(self, phone):
        """An earlier round's winner is removed in the timeline, and given again when the screen asks."""
        number = self.rng.randrange(len(self.rounds))
        answer = [entry for entry in self.table.session.match.entries if entry.event.event == "answer"][number]
        phone.do("DELETE", f"events/{answer.id}")
        winners, self.rounds[number] = self.rounds[number], None
        [question] = self.look()["questions"]
        phone.tell({"event": "answer", "winners": winners}, after=question["after"])
        self.rounds[number] = winners
        self.look()

    def settle(self):
        self.look()

    def look(self):
        match = self.table.screen.match()
        self.counts["steps"] += 1
        scores = [sum(player in (winners or ()) for winners in self.rounds) for player in range(self.players)]
        expect(match["scores"] == scores, f"{match['scores']} for {scores}", "wrong heart")
        unknown = [number for number, winners in enumerate(self.rounds, 1) if winners is None]
        expect([question["round"] for question in match["questions"]] == unknown, match["questions"])
        expect(all(scores[player] >= (match["goal"] or max(scores)) for player in match["winners"]), "", "wrong heart")
        return match
