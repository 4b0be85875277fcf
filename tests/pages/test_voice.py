"""The voice, heard by somebody who does not look. A stand-in takes the place of the browser's speech."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

from companion.core.events import Card, Hand
from companion.games.love_letter.players import LetterGame
from tests.helpers import NAMES, ask, card, family, play, serving
from tests.pages.taps import VOICE, address, caught_up, said, tap, tell, to_the_players

NO_CAMERA = "play", "--camera", "none"
THREE = *NO_CAMERA, "--players", "Ada,Bo,Cy"
COUNT_WHISTLES = """window.whistles = 0;
  window.OscillatorNode = class extends OscillatorNode {
    constructor(audio, tone) { super(audio, tone); whistles += tone.frequency > 2000 }
  }"""


def speaking(page):
    page.evaluate(VOICE)
    tap(page, "Menu")
    page.get_by_label("the voice").check()
    tap(page, "Close")
    while not page.evaluate("import('/static/api.js').then(({ app }) => app.state.speaks)"):
        page.wait_for_timeout(20)
    said(page)
    return page


class Listener:
    """Knows only what was said."""

    def __init__(self):
        self.turn, self.is_sure, self.out, self.winners, self.scores, self.laid = None, False, [], None, {}, None

    def hear(self, lines):
        for line in lines:
            if found := re.fullmatch(r"(.*, it is )?(\w+)'s turn\.", line):
                self.turn, self.is_sure = NAMES.index(found[2]), not found[1]
            elif found := re.match(r"(\w+) is out", line):
                self.out += [player for player in [NAMES.index(found[1])] if player not in self.out]
            elif found := re.match(r"The round goes to (.*)|Nobody wins", line):
                self.winners = [NAMES.index(name) for name in re.findall(r"[A-Z]\w+", found[1] or "")]
            elif line.startswith("The score:"):
                self.scores = {NAMES.index(name): int(score) for name, score in re.findall(r"(\w+) (\d+)", line)}
            elif found := re.match(r"(\w+) (plays|discards|shows|lays) the (\w+)(?: on (\w+))?", line):
                target = found[1] if found[4] == "themselves" else found[4]
                self.laid = NAMES.index(found[1]), found[2], found[3].lower(), target and NAMES.index(target)


@pytest.mark.parametrize(("players", "view"), [(2, "told"), (4, "told"), (3, "cards")])
def test_rounds_can_be_followed_from_the_spoken_lines_alone(open_phone, players, view):
    with serving(*NO_CAMERA, "--players", ",".join(NAMES[:players]), "--option", "hearts=20") as table:
        page, first, scores = speaking(open_phone(table.link)), 0, {}
        for seed in range(6):
            game, ear = LetterGame("standard", players, Random(seed), first=first).play(), Listener()
            truth = [event for event in game.events if isinstance(event, Card)]
            for seen in game.seen(view):
                true = truth.pop(0) if isinstance(seen, Card) else None
                is_first = true is not None and ear.laid is None
                if true and true.role == "play" and not is_first and (view == "told" or ear.turn is not None):
                    assert ear.turn == true.player
                assert not (true and true.role != "play" and ear.is_sure)
                ear.turn, ear.is_sure = None, False
                tell(page, seen.known())
                ear.hear(said(page))
                assert set(ear.out) <= {player for player, _ in game.outs}
                if true:
                    player, does, card, target = ear.laid
                    assert (player, card) == (true.player, true.card)
                    assert does in (f"{true.role}s", *(["lays"] if view == "cards" else []))
                    assert target in (true.target, *([None] if view == "cards" else []))
            tell(page, {"event": "end"})
            ear.hear(lines := said(page))
            if any(line.startswith("Who won") for line in lines):
                tell(page, {"event": "answer", "winners": game.winners})
                ear.hear(said(page))
            scores |= {winner: scores.get(winner, 0) + 1 for winner in game.winners}
            assert (ear.winners, ear.scores) == (game.winners, scores if game.winners else {})
            assert ear.out == [player for player, _ in game.outs] or view == "cards"
            first = (game.winners or [0])[0]
            tell(page, {"event": "round"})
            assert not [line for line in said(page) if "goes to" in line or "is out" in line]


def test_a_slow_voice_skips_old_plays_and_keeps_the_outs_and_the_heart(open_phone):
    with serving(*THREE) as table:
        page = speaking(open_phone(table.link))
        page.evaluate("pace = 40")
        tell(page, play(0, "priest", 1), play(1, "priest", 2), play(2, "countess"))
        tell(page, play(0, "guard", 1, "king"), card(1, "king", "discard"), play(2, "princess"))
        lines = said(page)
        assert not [line for line in lines[-6:] if "Priest" in line or "turn" in line]
        assert page.evaluate("cut").count("Ada plays the Priest on Bo.") == 1
        assert lines[-6:-3] == [
            "Bo is out: Ada's Guard named the King.",
            "Cy is out for laying the Princess.",
            "Ada is the last one in.",
        ]
        assert lines[-3:] == ["The round goes to Ada", "The score: Ada 1.", "Ada starts the next round."]


def test_the_policemans_phone_speaks_no_hand_and_no_call_that_only_it_shows(open_phone):
    with serving(*THREE, "--option", "policeman=person") as table:
        page = speaking(open_phone(table.link))
        tap(page, "I am the policeman")
        expect(page.get_by_text("What was Ada dealt?")).to_be_visible()
        hand = Hand(player=0, cards=("countess", "king"))
        assert page.request.post(address(page, "hand"), data=hand.known()).ok
        tell(page, play(0, "king", 1))
        expect(page.locator(".call")).to_contain_text("Countess")
        assert "Countess" not in " ".join(said(page))
        tap(page, "Blow the whistle")
        expect(page.get_by_text("Stop! That is against the rules")).to_be_visible()
        assert "Countess" in " ".join(said(page))


def test_the_voice_is_offered_at_set_up_and_one_device_has_it(open_phone):
    with serving(*NO_CAMERA) as table:
        page, other = open_phone(table.link), open_phone(table.link)
        page.evaluate(VOICE)
        to_the_players(page)
        expect(page.get_by_label("The voice hosts")).to_be_checked()
        tap(page, "Start")
        expect(page.locator(".guide")).to_be_visible()
        assert said(page)[0].startswith("Shuffle the 16 cards")
        speaking(other)
        tell(other, play(0, "handmaid"))
        caught_up(page)
        assert (said(page), said(other)) == ([], ["Player 1 plays the Handmaid.", "Player 2's turn."])
    with serving(*NO_CAMERA, port=table.port):
        expect(other.get_by_text("No camera")).to_be_attached()
        other.reload()
        expect(other.get_by_text("Tap or click anywhere to switch the sound on.")).to_be_visible()


def test_eight_tabs_share_one_stream_and_one_voice_and_a_new_one_silences_nothing(open_phone):
    with serving(*THREE) as table:
        first, streams = speaking(open_phone(table.link)), []
        first.context.on("request", lambda request: "/api/stream" in request.url and streams.append(request))
        tabs = [first]
        for _ in range(7):
            tabs.append(first.context.new_page())
            tabs[-1].goto(table.link)
            expect(tabs[-1].locator(".guide")).to_be_visible()
        for tab in tabs:
            tab.evaluate(f"{VOICE}; {COUNT_WHISTLES}; 0")
        tell(first, play(0, "handmaid"), play(1, "baron", 0))
        caught_up(*tabs)
        assert [sum("protected" in line for line in said(tab)) for tab in tabs] == [1, 0, 0, 0, 0, 0, 0, 0]
        assert (sum(tab.evaluate("whistles") for tab in tabs), streams) == (1, [])
        first.close(run_before_unload=True)
        tap(tabs[3], "Take it back")
        for tab in tabs[1:]:
            expect(tab.get_by_text("Taken back")).to_be_visible()
        assert [any("Taken back" in line for line in said(tab)) for tab in tabs[1:]].count(True) == 1


def test_happy_families_is_hosted_too(open_phone):
    with serving(*THREE, "--game", "happy-families") as table:
        page, heard = speaking(open_phone(table.link)), []
        for event in (ask(0, 1, "fox/son", True), ask(0, 2, "fox/mother", False), family(1, "owl")):
            tell(page, event)
            heard += said(page)
        assert heard[:5] == [
            "Ada gets the Fox son from Bo.",
            "Ada asks again.",
            "Ada asks Cy for the Fox mother: no.",
            "Bo's turn.",
            "Bo has the Owl family!",
        ]
        assert "The score: Bo 1." in heard


def test_a_device_with_no_voice_of_its_own_says_so(open_phone):
    with serving(*THREE) as table:
        page = speaking(open_phone(table.link))
        page.evaluate("speechSynthesis.getVoices = () => [{ localService: false, lang: 'en' }]; 0")
        tell(page, play(0, "handmaid"))
        expect(page.get_by_text("This device has no voice of its own")).to_be_visible()
        assert said(page) == []


def test_what_was_taken_back_or_undone_is_not_said_again(open_phone):
    with serving(*THREE, "--game", "happy-families", "--option", "gentle=yes") as table:
        page = speaking(open_phone(table.link))
        tell(page, ask(0, 2, "fox/son", True), ask(0, 2, "fox/father", False), ask(1, 0, "fox/son", False))
        tap(page, "Put it right")
        expect(page.get_by_text("That's better")).to_be_visible()
        said(page)
        tell(page, ask(1, 0, "fox/son", True))
        assert said(page) == ["Bo gets the Fox son from Ada.", "Bo asks again."]
        tap(page, "↶ Undo")
        expect(page.locator(".guide")).to_contain_text("Fox father")
        assert "better" not in " ".join(said(page))
        tell(page, family(1, "owl"), {"event": "end"}, {"event": "round"})
        assert "Round 2." in said(page)
        tap(page, "↶ Undo")
        expect(page.get_by_text("Round 1", exact=True)).to_be_visible()
        lines = said(page)
        assert (lines[0], [line for line in lines if "Fox" in line or "Owl" in line]) == ("That is corrected.", [])
