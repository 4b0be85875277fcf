"""Love Letter with more told than the cards: draws, targets and guesses, and hands in each way of showing them."""

from collections import Counter
from itertools import count

from companion.games.love_letter.players import CLASSIC
from tests.evenings.letter import CardsAlone
from tests.evenings.table import expect, frame_of


class WithDraws(CardsAlone):
    """As a camera gives them, with one in four missed."""

    def draws(self, number):
        for _ in range(number):
            if self.truth.laid and self.rng.random() > 0.25:
                self.table.screen.tell({"event": "draw"})
                self.step()

    def drew(self, player):
        self.draws(1)

    def lay(self, card, event=None):
        self.pile = self.truth.pile - bool(self.truth.before[self.truth.laid])
        super().lay(card, event)

    def after(self, card):
        self.step()
        if card.role == "play" and card.card == "chancellor":
            self.draws(min(2, self.pile))
        elif card.role == "discard" and self.truth.hands[card.player] and card.player not in self.truth.leaving:
            self.draws(min(1, self.pile))


class Aiming(CardsAlone):
    """The table answers the prompt for a target and a guess."""

    def obey(self, match):
        if super().obey(match):
            return True
        if not (aim := match["round"]["now"]["aim"]) or self.truth.laid == 0:
            return False
        # A liar who plays the very card that was named is shown as out, and then a loser's card looks like a play.
        if self.truth.game.culprit is not None and self.laid[-1][0].target is None:
            return False
        self.aim(self.table.screen, match, aim)
        return True

    def aim(self, phone, match, aim):
        card, entry = self.laid[-1][0], next(entry for entry in match["recent"] if entry["line"] == aim["line"])
        said = {"target": card.target, "guess": card.guess, "as": "play"}
        if aim["guess"] and self.sometimes(0.04):
            phone.do("PUT", f"events/{entry['id']}", {"event": entry["event"] | said | {"guess": "princess"}})
            phone.undo()
            self.counts["mis-taps"] += 1
            return
        phone.do("PUT", f"events/{entry['id']}", {"event": entry["event"] | said})
        self.tap((len(aim["targets"]) > 1) + aim["guess"])


class Told(Aiming):
    """Half of the plays are entered with their target and guess."""

    def as_entered(self, card):
        aimed = {"target": card.target, "guess": card.guess} if self.sometimes(0.5) else {}
        return super().as_entered(card) | aimed


class SpotChecks(CardsAlone):
    checks = "spot"

    def __init__(self, *arguments, **more):
        super().__init__(*arguments, **more)
        for player in range(self.players):
            self.table.phones[player].do("PUT", "role", {"role": str(player)})
        self.phones += self.table.phones[: self.players]

    def after(self, card):
        match, truth = self.step(), self.truth
        if truth.leaving:
            return  # A challenge waits until it has been said who is out.
        entries = [entry for entry in match["recent"] if entry["line"] in match["round"]["challengeable"]]
        for entry in entries[-1:]:
            place = self.place_of(entry["line"])
            play, laid = self.laid[place][0], [card for card, _ in self.laid[place + 1 : place + 2]]
            culprit = truth.game.culprit is not None and any(e is play for e in self.cheated())
            if (
                play.role == "play"
                and (play.target is not None or play.card == "countess")
                and (culprit or self.sometimes(0.25))
            ):
                out = (
                    {"out": laid[0].role == "discard" and not self.drew_for(laid[0])}
                    if play.card == "baron" and laid
                    else {}
                )
                challenge = {"event": "challenge", "target": play.target, "guess": play.guess, **out}
                self.table.screen.tell(challenge, about=entry["id"])
                self.show_hands()

    def show_hands(self):
        self.tap(4)
        self.counts["challenges"] += 1
        check = self.look()["round"]["check"]
        for player in check["waiting"] if check else ():
            expect(self.truth.hands[player], "the check waits for somebody with no card", "dead end")
            if not self.silent:
                self.table.phones[player].do("POST", "hand", {"player": player, "cards": self.truth.hands[player]})
                self.tap(3)
                check = self.look()["round"]["check"]
        expect(self.silent or not check or check["outcome"] != "waiting", "the check has no verdict", "dead end")


class HoleCards(Aiming):
    checks, _numbers = "full", count()

    def __init__(self, *arguments, **more):
        super().__init__(*arguments, **more)
        self.seats = {p: self.table.phones[p] for p in range(self.players) if not self.sometimes(0.1)}
        for player, phone in self.seats.items():
            phone.do("PUT", "role", {"role": str(player)})
        self.phones += self.seats.values()
        self.mine, self.early = {}, []
        """What each seat's phone shows; and the cards that were passed ahead of the record."""

    def show(self, player, card, may_forget=True):
        if (player, card) in self.early and may_forget:
            self.early.remove((player, card))
        elif player in self.seats and not (may_forget and self.sometimes(0.05)):
            self.pass_over(player, card)
            self.look()
        else:
            self.forgot.add(player)

    def pass_over(self, player, card):
        phone, read = self.seats[player], self.rng.choice(CLASSIC) if self.sometimes(0.01) else card
        last = self.table.session.match.entries[-1]
        self.table.log.append(f"{player} passes {card}, read as {read}")
        if self.sometimes(0.1):
            phone.do("POST", "hand/card", {"card": read})
        else:
            phone.do("POST", f"hand/frame?number={next(self._numbers)}&last=true", frame_of(read))
        if read != card and self.table.session.match.entries[-1].id != last.id:
            phone.do("PUT", "hand/card", {"player": player, "was": read, "card": card})
            self.counts["misreadings"] += 1

    def dealt(self):
        self.forgot = set()
        for player in self.rng.sample(range(self.players), self.players):
            self.show(player, self.truth.hands[player][0])

    def drew(self, player):
        held = self.truth.hands[player]
        for card in [held[0]] * self.sometimes(0.1) + [held[1]] + [self.rng.choice(held)] * self.sometimes(0.1):
            self.show(player, card)
        self.pass_what_is_owed()

    def pass_what_is_owed(self):
        for player in () if self.silent else self.seats:
            held = self.truth.hands[player]
            for card in [*reversed(held)] * 3:
                if self.mine.get(player, {}).get("owes"):
                    self.show(player, card, may_forget=False)

    def lay(self, card, event=None):
        truth, events = self.truth, self.truth.game.events
        following = events[next((i for i, e in enumerate(events) if e is card), len(events)) + 1 :]
        hands = [e.cards for e in following[:4] if e.event == "hand" and e.player == card.player]
        kept = Counter(self.truth.hands[card.player]) - Counter([card.card])
        chooses = card.card == "chancellor" and card.role == "play" and self.truth.pile > 1
        seen, after = list((Counter(hands[0]) - kept).elements()) if chooses else [], truth.after[truth.laid]
        swapped = [card.player, card.target] if card.card == "king" and card.target is not None else []
        redraws = card.role == "discard" and after[card.player] and not truth.before[truth.laid]
        new = [card.player] if seen or redraws else swapped
        self.brought = [*((card.player, drawn) for drawn in seen), *((player, after[player][0]) for player in new)]
        self.early = []
        if self.sometimes(0.15):
            coming = zip(truth.cards[truth.laid + 1 :][:1], truth.before[truth.laid + 1 :], strict=False)
            # An early draw by somebody who forgot their last card looks just like that card, late. Only a fix tells.
            draws = [(play.player, drawn) for play, drawn in coming if drawn and play.player not in self.forgot]
            passes = [*self.brought, *draws]
            self.early = [(player, name) for player, name in passes if player in self.seats]
            for player, name in self.early:
                self.pass_over(player, name)
        super().lay(card, event)

    def after(self, card):
        self.step()
        hands = self.truth.hands
        for player, name in self.brought:
            self.show(player, name)
        if not self.truth.done and self.sometimes(0.05):
            player = self.rng.choice([player for player in hands if hands[player]])
            self.show(player, hands[player][0])

    def winner_shows(self, chance=0.15):
        asked = any(question["to_show"] for question in self.look()["questions"])
        super().winner_shows(0.7 if asked else chance)

    def look(self):
        self.mine = {player: phone.state()["me"] for player, phone in self.seats.items()} if self.cheat else {}
        for player, me in self.mine.items():
            if me["asked"]:
                self.seats[player].do("POST", "hand/agree", {"about": me["asked"]["about"]})
        return super().look()

    def check_private(self, phone, me):
        if not me["role"]:
            return
        player, truth = int(me["role"]), self.truth
        self.mine[player] = me
        expect(not me["asked"], "an honest player is asked about their cards", "false call")
        expect(not me["owes"] or truth.laid == 0 or player not in truth.out, "a card is asked of somebody who is out")
        warning, held = me["hands"].get(me["role"], {}).get("warning") or "", truth.hands[player]
        held = [*held, *(card for whose, card in self.early if whose == player)]
        expect("Countess" not in warning or ("countess" in held and {"king", "prince"} & set(held)), warning)
        expect(
            "Minister" not in warning or ("countess" in held and {"king", "prince", "princess"} & set(held)), warning
        )
        expect("named" not in warning or player in truth.leaving, warning)


class WholeHands(Aiming):
    checks = "full"

    def __init__(self, *arguments, **more):
        super().__init__(*arguments, **more)
        for player in range(self.players):
            self.table.phones[player].do("PUT", "role", {"role": str(player)})
        self.phones += self.table.phones[: self.players]

    def show(self, player):
        hand = {"player": player, "cards": self.truth.hands[player]}
        refusal = self.table.phones[player].refusal("POST", "hand", hand)
        if refusal and not (refusal == "error.hand.early" and self.truth.game.culprit is not None):
            self.table.phones[player].do("POST", "hand", hand | {"sure": True})
        self.tap(2 + len(hand["cards"]))
        self.look()

    def dealt(self):
        for player in range(self.players):
            self.show(player)

    def drew(self, player):
        self.show(player)

    def after(self, card):
        shown = self.step()["round"]
        for player in set() if self.silent else set(shown["to_show"]) - {shown["now"]["turn"]}:
            expect(self.cheat or self.truth.hands[player], "a hand is asked of somebody who has none")
            self.show(player)


class Desk(Aiming):
    """The policeman does what the desk asks, and nothing else."""

    checks = "full"

    def __init__(self, *arguments, **more):
        super().__init__(*arguments, **more)
        self.desk = self.table.phones[0]
        self.desk.do("PUT", "role", {"role": "policeman"})
        self.phones.append(self.desk)
        self.watched = self.rng.random() < 0.5
        """Then the cards come with no role, as from a camera."""

    def answer(self, kind, player, card):
        said = {"kind": kind, "player": player, "card": card}
        if (wrong := self.rng.choice(CLASSIC)) != card and self.sometimes(0.03):
            self.desk.do("POST", "desk", said | {"card": wrong})
            self.counts["mis-taps"] += 1
            if self.rng.random() < 0.5:
                return self.desk.do("PUT", "hand/card", {"player": player, "was": wrong, "card": card})
            if self.desk.refusal("POST", "undo", {"version": self.desk.match()["version"]}):
                return self.desk.do("PUT", "hand/card", {"player": player, "was": wrong, "card": card})
        return self.desk.do("POST", "desk", said)

    def play_the_cards(self, truth):
        for _ in range(150):
            if self.desk.state()["me"]["role"] is None:  # The part ends with its match.
                self.desk.do("PUT", "role", {"role": "policeman"})
            if self.sometimes(0.004):
                self.table.restart()
            self.look()
            if self.called or truth.done:
                return
            if truth.laid and truth.decided:
                self.lay(truth.cards[truth.laid])
                continue
            state = self.desk.state()
            self.follow(state["match"], state["me"]["desk"]["step"], truth.cards[truth.laid])
        expect(False, "the desk keeps asking", "dead end")

    def follow(self, match, step, card):
        kind, players, truth = step["kind"], step["players"], self.truth
        if kind == "waits" and CardsAlone.obey(self, match):
            return None  # With the hands forgotten, the table may be asked about an earlier card.
        if kind == "aim":
            expect(self.laid[-1][0].target in step["aim"]["targets"], step)
            return self.aim(self.desk, match, step["aim"])
        self.tap(kind in ("holds", "drew"))
        if kind == "holds":
            expect(len(truth.hands[players[0]]) == 1, step)
            return self.answer(kind, players[0], truth.hands[players[0]][0])
        if step.get("may_deny") and truth.game.culprit is not None and self.laid[-1][0] is self.cheated()[0]:
            return self.desk.tell({"event": "challenge"}, about=match["recent"][-1]["id"])
        role = {"drew": "play", "plays": "play", "lays": "discard", "shows": "show"}.get(kind)
        if kind == "drew" and truth.before[truth.laid]:
            role = card.role  # Even if this draw puts them out.
        if kind == "lays" and self.cheat == "countess" and card.role == "play":
            return self.lay(card)
        expect(role == card.role and card.player in players, f"{step} for {card}", "untrue" if role else "dead end")
        # Only the first player, a Prince's target and the order of the showdown are open.
        # So is a Baron's loser, where another phone's correction has just made the referee forget the hands.
        if len(players) > 1 and truth.laid and kind != "shows" and self.laid[-1][0].card != "prince":
            expect(any(None in hand for hand in self.desk.state()["me"]["desk"]["hands"].values()), step)
        if kind == "drew":
            self.tap(card.player != players[0])
            truth.hands[card.player][1:] = [truth.before[truth.laid]]
            return self.answer(kind, card.player, truth.before[truth.laid])
        return self.lay(
            card, self.as_entered(card) | ({} if self.watched or card.player in truth.undone else {"as": role})
        )

    def check_private(self, phone, me):
        truth = self.truth
        for player, cards in me["desk"]["hands"].items() if phone is self.desk and not truth.decided else ():
            known = Counter(filter(None, cards))
            expect(not known - Counter(truth.hands[int(player)]), f"{player} holds {cards}")
