from itertools import combinations, permutations
from random import Random

import pytest

from companion.core.events import Ask, Family
from companion.games.happy_families.players import FamilyGame
from tests.helpers import DEAL, END, ask, calls, family, hand, ruling
from tests.helpers import refereed as any_game

EMPTY, GAP = {"event": "pile-empty"}, {"event": "gap"}


def refereed(events, players=3, **more):
    return any_game(events, players, game="happy-families", **more)


def deck(families, members):
    return [f"{name}/{member}" for name in "abcdefgh"[:families] for member in range(members)]


@pytest.mark.parametrize(
    ("events", "rule", "player"),
    [
        ([ask(0, 2, "a/0", False), ask(1, 2, "a/0", True)], "denial", 2),
        ([ask(0, 1, "a/0", True), ask(0, 1, "b/0", False), ask(1, 0, "a/0", False)], "denial", 0),
        ([ask(0, 1, "a/0", True), ask(0, 2, "a/0", False)], "ask", 0),
        ([ask(0, 1, "a/0", False), ask(1, 0, "a/0", True)], "ask", 0),
        ([family(1, "a"), ask(0, 1, "a/0", False)], "ask", 0),
        ([ask(0, 1, "a/0", False), ask(2, 0, "b/0", False)], "turn", 2),
        ([ask(0, 1, "a/0", True), ask(1, 0, "b/0", False)], "turn", 1),
        ([family(0, "a"), family(1, "a")], "family", 1),
        ([family(0, "a", "a/0", "a/1", "b/2")], "family", 0),
    ],
)
def test_a_breach_is_called_at_the_event_that_proves_it(events, rule, player):
    assert (calls(refereed(events[:-1])), calls(refereed(events))) == ([], [(rule, [player])])


def test_each_draw_excuses_one_denied_card():
    denied = [ask(0, 1, "a/0", False), ask(1, 0, "c/0", False), ask(0, 1, "a/1", False), ask(1, 0, "c/1", False)]
    assert calls(refereed([*denied, ask(0, 1, "a/0", True), ask(0, 1, "a/1", True)], 2)) == []
    denied = [ask(0, 2, "a/0", False), ask(1, 2, "b/0", False), ask(2, 0, "c/0", False)]
    assert calls(refereed([*denied, ask(0, 2, "a/0", True), ask(0, 2, "b/0", True)])) == [("denial", [2])]


def test_a_gap_excuses_what_came_before_and_not_what_follows():
    lie = [ask(0, 2, "a/0", False), ask(1, 2, "a/0", True)]
    assert (calls(refereed([lie[0], GAP, lie[1]])), calls(refereed([GAP, *lie]))) == ([], [("denial", [2])])


def test_asking_again_is_a_lucky_draw_unless_it_was_denied():
    assert calls(refereed([ask(0, 1, "a/0", False, None), ask(0, 1, "a/1", False)])) == []
    assert calls(refereed([ask(0, 1, "a/0", False, False), ask(0, 1, "a/1", False)])) == [("turn", [0])]


def test_a_call_on_entered_asks_waits_to_hear_that_none_is_missing():
    referee = refereed([ask(0, 2, "a/0", False, source="phone"), ask(1, 2, "a/0", True, source="phone")])
    assert referee.rounds[0].calls[0].doubt == "asks"


def test_a_challenged_hand_settles_a_denial():
    events = [ask(0, 1, "a/0", False), {"event": "challenge", "line": 3}]
    rest = [f"b/{member}" for member in range(5)] + ["c/0"]
    assert refereed(events).rounds[0].check.waiting == [1]
    assert calls(refereed([*events, hand(1, "a/0", *rest)])) == [("denial", [1])]
    assert refereed([*events, hand(1, "c/1", *rest)]).rounds[0].check.outcome == "fair"


@pytest.mark.parametrize(("choice", "next_asker"), [("take-back", 1), ("out", 1), ("play-on", 0)])
def test_play_carries_on_after_each_ruling(choice, next_asker):
    events = [ask(0, 1, "a/0", False), ask(2, 0, "b/0", False), ruling(4, choice), ask(next_asker, 2, "c/0", False)]
    assert calls(refereed(events)) == [("turn", [2])]


def test_the_empty_pile_ends_standard_play_but_the_table_may_play_on():
    events = [family(0, "a"), EMPTY]
    assert [refereed(events, rules=rules).result(0).winners for rules in ("standard", "last-family")] == [[0], None]
    assert refereed([EMPTY]).result(0).winners == []
    assert refereed([*events, *(family(1, name) for name in "bcdefg")]).standing() == ([1, 6, 0], [1])
    assert refereed(events, 6).result(0).winners is None


def test_a_match_counts_families_or_rounds():
    events = [family(0, "a"), family(0, "b"), EMPTY, END, DEAL, family(1, "a"), EMPTY, END]
    assert refereed(events, 2).standing() == ([2, 1], [0])
    assert refereed(events, 2, options={"score": "rounds"}).standing() == ([1, 1], [0, 1])


@pytest.mark.parametrize("players", range(2, 7))
@pytest.mark.parametrize(("families", "members"), [(7, 6), (8, 4)])
def test_legal_play_is_never_called_whatever_goes_untold(players, families, members):
    shape = {"families": families, "members": members, "rules": "last-family"}
    for seed in range(5):
        events, rng = FamilyGame(deck(families, members), players, Random(seed)).play().events, Random(seed)
        tally = [sum(isinstance(e, Family) and e.player == player for e in events) for player in range(players)]
        unsaid = [e.model_copy(update={"lucky": None}) if isinstance(e, Ask) else e for e in events]
        patchy = [GAP if isinstance(e, Ask) and rng.random() < 0.1 else e for e in events]
        for view in (events, unsaid, patchy, [e for e in events if not isinstance(e, Ask)]):
            referee = refereed(view, players, **shape)
            assert (calls(referee), referee.standing()[0]) == ([], tally)


@pytest.mark.parametrize("players", range(2, 7))
@pytest.mark.parametrize("cheat", ["denial", "ask"])
def test_every_cheat_is_called_once_when_the_hand_is_shown(players, cheat):
    for seed in range(6):
        game = FamilyGame(deck(7, 6), players, Random(seed), cheat).play()
        assert calls(refereed(game.events, players, rules="last-family")) == [(cheat, [game.culprit])]


def survives(hands, pile, told):
    """Play one ask on one shuffle. Returns the new hands and pile, or None if it could not have been said."""
    hands, asker, wanted = list(hands), told["player"], told["card"]
    if not hands[asker] and pile:
        hands[asker], pile = frozenset(pile[:1]), pile[1:]
    if wanted in hands[asker] or all(held[0] != wanted[0] for held in hands[asker]):
        return None
    if (wanted in hands[told["target"]]) != told["given"]:
        return None
    if told["given"]:
        hands[told["target"]] -= {wanted}
        hands[asker] |= {wanted}
        return tuple(hands), pile
    hands[asker] |= set(pile[:1])
    return (tuple(hands), pile[1:]) if (pile[:1] == (wanted,)) == told["lucky"] else None


def test_proofs_agree_with_trying_every_shuffle_of_a_small_deck():
    cards, proved = deck(2, 4), 0
    shuffles = []
    for first in combinations(cards, 2):
        for second in combinations([c for c in cards if c not in first], 2):
            rest = [c for c in cards if c not in first + second]
            shuffles += [((frozenset(first), frozenset(second)), pile) for pile in permutations(rest)]
    for seed in range(120):
        rng, worlds, events, asker = Random(seed), shuffles, [], 0
        while worlds and len(events) < 8 and all(worlds[0][0]):
            given = rng.random() < 0.35
            told = ask(
                asker, 1 - asker, rng.choice(cards), given, not given and bool(worlds[0][1]) and rng.random() < 0.15
            )
            after = [world for hands, pile in worlds if (world := survives(hands, pile, told))]
            if not after and rng.random() < 0.6:
                continue
            events.append(told)
            worlds, asker = after, asker if given or told["lucky"] else 1 - asker
            played = refereed(events, 2, families=2, members=4, rules="last-family", options={"deal": 2}).rounds[0]
            # What no lie explains, such as a lucky draw of a card in play, counts as asks gone untold.
            assert bool(played.calls or not played._hands.counted) == (not worlds), events
        proved += bool(played.calls)
    assert proved > 40


def test_a_round_that_has_used_up_its_work_calls_nobody(monkeypatch):
    events = [ask(0, 1, "fox/son", True), ask(0, 1, "owl/son", False), ask(1, 0, "fox/son", False)]
    assert calls(refereed(events)) == [("denial", [0])]
    monkeypatch.setattr("companion.games.happy_families.round.MOST_WORK", 250)
    assert calls(refereed(events)) == []
