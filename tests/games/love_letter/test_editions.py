"""Editions are tables. Kanai's Minister is one effect."""

from dataclasses import replace
from random import Random

import pytest

from companion.core.language import namings, words
from companion.core.report import report
from companion.games.love_letter.editions import EDITIONS
from companion.games.love_letter.players import LetterGame
from tests.helpers import END, calls, card, hand, laid, play, refereed


def kanai(*events, players=3):
    return refereed(events, players, rules="kanai")


@pytest.mark.parametrize("high", ["wizard", "general", "princess"])
@pytest.mark.parametrize("order", [1, -1])
def test_the_minister_with_a_five_or_more_is_out_and_lays_both(high, order):
    both = [card(1, name) for name in ("Minister", high)[::order]]
    [one] = report(kanai(card(0, "clown"), *both, card(2, "clown"), card(0, "priestess")))["rounds"]
    assert (one["calls"], one["outs"]) == ([], [{"player": 1, "cause": "minister"}])
    assert one["why"] == ["Bo is out, for holding the Minister with a 5 or more."]


@pytest.mark.parametrize(("played", "kept"), [("minister", "wizard"), ("minister", "princess"), ("wizard", "minister")])
def test_playing_either_instead_is_the_breach(played, kept):
    target = [card(2, "soldier")] if played == "wizard" else []
    lost = [play(2, "soldier", 1, kept), card(1, kept, "discard", stayed_in=False)]
    [call] = report(kanai(card(0, "clown"), card(1, played), *target, *lost), "it")["rounds"][0]["calls"]
    assert (call["rule"], call["players"], "il Ministro con una carta da 5" in call["text"]) == ("countess", [1], True)


def test_the_minister_may_be_played_or_kept_beside_a_low_card():
    assert calls(kanai(hand(0, "minister", "priestess"), play(0, "priestess"), play(1, "clown", 2))) == []
    assert calls(kanai(hand(0, "minister", "priestess"), play(0, "minister"), play(1, "clown", 2))) == []


@pytest.mark.parametrize("view", ["cards", "draws", "told", "hands"])
def test_the_next_card_is_always_among_those_expected(view):
    for seed in range(60):
        game = LetterGame("kanai", 2 + seed % 3, Random(seed)).play()
        referee, truth = kanai(players=game.players), iter(e for e in game.events if e.event == "card")
        for event in game.seen(view):
            if event.event == "card":
                true, one = next(truth), referee.rounds[0]
                assert {"player": true.player, "does": true.role} in one.now(one.hands).written()["next"]
            referee.take(event)


def test_an_edition_with_no_countess_and_other_ids_needs_only_its_table(monkeypatch):
    kinds = [kind._replace(name=f"x{kind.value}") for kind in EDITIONS["aeg"].kinds if kind.name != "countess"]
    monkeypatch.setitem(EDITIONS, "aeg", replace(EDITIONS["aeg"], kinds=tuple(kinds)))
    events = [play(0, "x5", 1), card(1, "x8"), play(2, "x1", 0, "x6"), card(0, "x6"), END]
    [one] = report(refereed(events, rules="aeg"))["rounds"]
    assert (one["calls"], one["winners"], [out["cause"] for out in one["outs"]]) == ([], [2], ["princess", "guard"])


@pytest.mark.parametrize("language", ["en", "it"])
@pytest.mark.parametrize("naming", namings())
def test_no_sentence_of_a_match_names_a_card_as_another_box_does(language, naming):
    usual, own = words(language), words(language, naming)
    others = [usual[key] for key in usual if key.startswith("card.") and usual[key] != own[key]]
    about_boxes = ("box.", "kit.", "teach.edition", "letter.remove", "hint.other_edition", "error.incomplete")
    said = " ".join(text for key, text in own.items() if not key.startswith(about_boxes))
    assert "[" not in said.replace('".[train]"', "")
    assert set(others) & set("".join(c if c.isalpha() else " " for c in said).split()) == set()


def test_the_table_is_asked_if_the_last_two_cards_may_be_a_play_and_a_show():
    events = laid(
        "1baron 0guard 2guard 1baron 3handmaid 2priest 3prince 2guard 2prince 2guard 3handmaid 2guard 3king 3countess"
    )
    [doubt] = kanai(*events, players=4).rounds[0].now().doubts
    winners = [kanai(*events[:-1], *doubt.answers[said], players=4).result(0).winners for said in ("yes", "no")]
    assert (doubt.question.key, winners) == ("doubt.minister", [[2], None])
