"""Cards passed over a player's own phone."""

import json
from itertools import count

import cv2
import numpy as np
import pytest

from companion.core.events import EVENT
from companion.core.match import Entry
from companion.live.setup import Setup
from tests.helpers import END, card, play, run, won_by_ada
from tests.live.test_secrets import everything_seen_by
from vision.capture.photos import jpeg
from vision.synthetic.passes import a_pass, ceiling

NUMBERS = count()


def frames_of(court, name, seed=0):
    rng = np.random.default_rng(seed)
    return list(a_pass(rng, ceiling(rng), court.pictures[name][0]))


@pytest.fixture
def show(court):
    def send(phone, name, change=lambda frame: frame):
        number, frames = next(NUMBERS), [jpeg(change(frame)) for frame in frames_of(court, name)[3:5]]
        phone.post(f"/api/hand/frame?number={number}", content=frames[0])
        return phone.post(f"/api/hand/frame?number={number}&last=true", content=frames[1]).json()

    return send


def test_scan_reads_close_ups_and_no_empty_ceiling(court, tmp_path):
    names = [*court.cards[:6], "back"]
    for seed, name in enumerate(names):
        cv2.imwrite(str(tmp_path / f"{seed}.jpg"), frames_of(court, name, seed)[4])
    cv2.imwrite(str(tmp_path / "9.jpg"), ceiling(np.random.default_rng(0)))
    lines = run("scan", "--json", "--deck", "court", *sorted(tmp_path.glob("*.jpg"))).stdout.splitlines()
    assert [[one["card"] for one in json.loads(line)["cards"]] for line in lines] == [*([name] for name in names), []]


def test_a_pass_is_answered_alike_for_every_card_and_nothing_of_it_is_kept_or_shared(session, join, show, home):
    ada, bo, seen = join().sit(0), join(), set()
    for name in ("princess", "guard"):
        session.start(session.snapshot.setup)
        assert ada.me()["owes"]
        assert show(ada, name) == {"read": True, "again": False}
        assert (ada.me()["hands"]["0"]["cards"], ada.me()["owes"]) == ([name], None)
        seen.add(everything_seen_by(bo))
    assert len(seen) == 1
    assert not any(b"\xff\xd8\xff" in path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert show(bo, "king")["key"] == "error.seat"


def test_a_back_is_nothing_and_a_doubtful_card_asks_for_another_pass(join, show):
    ada = join().sit(0)
    assert show(ada, "back") == {"read": False, "again": False}
    assert show(ada, "king", lambda frame: cv2.GaussianBlur(frame, (0, 0), 13)) == {"read": False, "again": True}
    assert ada.me()["hands"] == {}


def test_passing_a_card_twice_is_not_a_draw(join, show):
    bo = join().sit(1)
    for _ in range(9):
        show(bo, "king")
    assert len(bo.timeline()) < 5
    assert bo.enter(card(1, "guard"))["round"]["calls"] == []
    assert (bo.me()["asked"], bo.me()["owes"]) == (None, None)


def test_a_call_on_a_reading_asks_its_owner_first(join, show):
    ada, bo = join().sit(0), join().sit(1)
    show(ada, "countess")
    show(ada, "prince")
    bo.enter(card(0, "prince"))
    assert (bo.calls(), bo.me()["asked"], bo.match()["round"]["asked"]) == ([], None, [])
    assert bo.enter(card(1, "guard"))["round"]["asked"] == [0]
    about = ada.me()["asked"]["about"]
    assert bo.tell({"event": "confirm", "player": 0}, about=about).status_code == 400
    bo.post("/api/hand/agree", json={"about": about})
    assert bo.calls() == []
    ada.post("/api/hand/agree", json={"about": about})
    assert bo.calls() == [("countess", [0])]


def test_a_misreading_is_fixed_by_its_owner_and_the_table_is_told_only_that(join, show):
    ada, bo = join().sit(0), join()
    show(ada, "prince")
    show(ada, "countess")
    bo.enter(card(0, "prince"))
    ada.put("/api/hand/card", json={"player": 0, "was": "countess", "card": "baron"})
    assert (ada.me()["asked"], bo.calls()) == (None, [])
    assert bo.match()["notes"] == ["Ada has corrected a card that the referee was shown."]


def test_a_player_who_forgets_is_reminded_and_holds_nobody_up(join, show):
    ada = join().sit(0)
    show(ada, "handmaid")
    ada.enter(card(0, "handmaid"), card(1, "priest"))
    assert (ada.me()["owes"], ada.calls()) == ("new", [])
    assert ada.post("/api/hand/card", json={"card": "king"}).is_success
    assert not ada.me()["owes"]


def test_a_false_king_shows_nobody_the_other_card(join, show):
    ada, bo = join().sit(0), join().sit(1)
    show(ada, "countess")
    bo.enter(play(1, "king", 0))
    show(bo, "prince")
    assert bo.me()["hands"] == {"1": {"cards": ["prince"], "passed": True, "warning": None}}


@pytest.fixture
def pair(session, join):
    session.start(Setup(players=["Ada", "Bo"]))
    return join().sit(0), join().sit(1)


@pytest.mark.parametrize("again", [["priest"], ["priest", "priest"], []])
def test_a_card_from_a_king_or_shown_again_is_no_draw(join, show, again):
    ada, bo = join().sit(0), join().sit(1)
    for phone, name in ((ada, "priest"), (bo, "baron"), (ada, "king")):
        show(phone, name)
    ada.enter(card(0, "king", target=1))
    for name in (*again, "handmaid"):
        show(bo, name)
    match = bo.enter(card(1, "handmaid"), card(2, "guard", target=0, guess="baron"))
    assert (match["round"]["calls"], bo.me()["asked"], match["round"]["now"]["verdict"]["hit"]) == ([], None, True)


@pytest.mark.parametrize(("passes", "hit"), [([], None), (["guard", "spy"], None), (["guard", "spy", "spy"], False)])
def test_a_guess_gets_a_verdict_after_a_chancellor_only_once_the_kept_card_is_known(session, join, show, passes, hit):
    session.start(Setup(players=["Ada", "Bo", "Cy"], rules="2019"))
    show(ada := join().sit(0), "king")
    show(ada, "chancellor")
    ada.enter(card(0, "chancellor"))
    for name in passes:
        show(ada, name)
    assert ada.me()["owes"] == {0: "new", 2: "kept", 3: None}[len(passes)]
    verdict = ada.enter(play(1, "guard", 0, "king"))["round"]["now"]["verdict"]
    assert (verdict and verdict["hit"]) is hit


def keeps_the_countess_and_wins(ada, show):
    show(ada, "countess")
    show(ada, "prince")
    return card(0, "prince", target=1), card(1, "princess")


def test_a_winner_who_does_not_answer_waits_for_the_tables_ruling_even_after_the_next_deal(pair, show):
    ada, bo = pair
    bo.enter(*keeps_the_countess_and_wins(ada, show))
    match = bo.enter(END, card(0, "handmaid"), card(1, "priest"))
    [call] = match["round"]["calls"]
    assert (match["scores"], call["round"], call["unanswered"], call["holds"]) == ([0, 0], 1, [0], True)
    assert bo.rule("play-on")["scores"] == [1, 0]


@pytest.mark.parametrize(("truly", "scores", "calls"), [("baron", [1, 0], 0), ("countess", [0, 0], 1)])
def test_a_winner_who_disputes_a_reading_has_to_show_that_card(pair, show, truly, scores, calls):
    ada, bo = pair
    bo.enter(*keeps_the_countess_and_wins(ada, show))
    ada.put("/api/hand/card", json={"player": 0, "was": "countess", "card": "baron"})
    assert (bo.match()["scores"], bo.match()["questions"][0]["to_show"]) == ([0, 0], [0])
    assert (bo.enter(card(0, truly, "show"))["scores"], len(bo.calls())) == (scores, calls)


def test_an_owner_reaches_the_reading_that_the_call_rests_on(join, show):
    ada, bo = join().sit(0), join().sit(1)
    for phone, name in ((ada, "countess"), (bo, "baron"), (ada, "priest")):
        show(phone, name)
    bo.enter(card(0, "priest"), card(1, "handmaid"), card(2, "handmaid"))
    show(ada, "king")
    bo.enter(card(0, "king"))
    [reading] = ada.me()["asked"]["readings"]
    assert reading["card"] == "countess"
    ada.put("/api/hand/card", json={"player": 0, "was": "countess", "card": "guard", "entry": reading["id"]})
    assert (ada.me()["asked"], bo.calls()) == (None, [])
    assert bo.put("/api/hand/card", json={"player": 1, "was": "guard", "card": "king", "entry": reading["id"]}).is_error


def test_a_lie_to_the_last_guard_is_not_taken_for_a_new_deal(pair, show):
    ada, bo = pair
    show(bo, "king")
    ada.enter(play(0, "guard", 1, "king"))
    show(bo, "priest")
    assert (ada.match()["scores"], ada.now()["doubts"][0]["text"]) == (
        [0, 0],
        "Were the cards dealt again after Ada laid the Guard?",
    )
    ada.answer("no")
    bo.post("/api/hand/agree", json={"about": bo.me()["asked"]["about"]})
    assert ada.calls() == [("guard", [1])]


def test_a_card_that_is_passed_again_rules_out_no_ending(join):
    ada, bo, cy = join().sit(0), join(), join().sit(2)
    passes = [[(cy, "prince"), (ada, "guard")], [(cy, "prince"), (cy, "guard")], [], [(cy, "baron"), (ada, "guard")]]
    passes += [[(cy, "baron")], [(cy, "princess"), (ada, "guard")], [], [(cy, "guard"), (cy, "handmaid")]]
    laid = [card(1, "countess"), card(2, "prince"), card(2, "guard"), card(0, "guard"), card(1, "king")]
    laid += [play(2, "baron", 0), card(0, "guard"), card(2, "handmaid")]
    for before, event in zip(passes, laid, strict=True):
        for phone, name in before:
            tap(phone, name)
        bo.enter(event)
    assert (cy.me()["asked"], bo.now()["doubts"][0]["text"]) == (
        None,
        "Were the cards dealt again after Ada laid the Guard?",
    )
    assert (bo.answer("yes")["scores"], bo.calls()) == ([0, 0, 1], [])


def tap(phone, name):
    assert phone.post("/api/hand/card", json={"card": name}).is_success


def test_a_slip_of_the_finger_is_put_to_its_player_and_can_be_fixed_once(pair):
    ada, bo = pair
    tap(ada, "guard")
    tap(ada, "countess")
    assert bo.enter(card(0, "prince"))["round"]["calls"] == []
    fix = {"player": 0, "was": "countess", "card": "prince"}
    assert (ada.put("/api/hand/card", json=fix).is_success, ada.me()["asked"], bo.calls()) == (True, None, [])


def test_a_king_that_nobody_aimed_makes_no_suspect_of_an_honest_player(join):
    ada, bo, cy = (join().sit(player) for player in range(3))
    for phone, name in ((ada, "king"), (bo, "priest"), (cy, "countess"), (ada, "guard")):
        tap(phone, name)
    ada.enter(card(0, "king"))
    assert (ada.me()["owes"], cy.me()["owes"]) == ("new", None)
    for phone, name in ((ada, "priest"), (bo, "guard"), (bo, "handmaid")):
        tap(phone, name)
    ada.enter(card(1, "handmaid"))
    tap(cy, "prince")
    ada.enter(card(2, "prince"))
    for phone in (phone for phone in (ada, bo, cy) if phone.me()["asked"]):
        phone.post("/api/hand/agree", json={"about": phone.me()["asked"]["about"]})
    assert ada.calls() == [("countess", [2])]


def test_a_heart_that_waits_on_the_table_cameras_cards_is_still_asked_about_after_the_round(session, pair, show):
    ada, bo = pair
    for event in keeps_the_countess_and_wins(ada, show):
        seen = Entry(EVENT.validate_python(event | {"source": "camera"}))
        session.change(lambda evening, seen=seen: evening.match.add(seen))
    [call] = bo.enter(END, card(0, "handmaid"))["round"]["calls"]
    bo.tell({"event": "confirm"}, about=call["about"])
    assert (call["doubt"], bo.match()["scores"], bo.rule("play-on")["scores"]) == ("camera", [0, 0], [1, 0])


@pytest.mark.parametrize(
    "passes",
    [[(0, "king"), (0, "princess"), (0, "priest"), (1, "princess")], [(0, "king"), (1, "princess"), (0, "princess")]],
)
def test_a_card_that_is_passed_ahead_of_the_record_by_somebody_who_forgot_one_is_no_breach(pair, passes):
    pair[0].enter(card(0, "priest"), card(1, "guard"))
    for player, name in passes:
        tap(pair[player], name)
    pair[0].enter(play(0, "king", 1))
    assert [phone.me()["asked"] for phone in pair] == [None, None]


@pytest.mark.parametrize(
    ("before", "passes"),
    [
        ([], [(0, "princess"), (0, "king"), (0, "guard"), (2, "princess")]),
        (
            [card(0, "priest"), play(1, "prince", 1), card(1, "guard"), card(2, "priest")],
            [(2, "prince"), (0, "king"), (0, "prince"), (2, "princess")],
        ),
    ],
)
def test_nor_is_what_a_king_brings_them_at_the_start_or_when_it_is_a_prince(join, before, passes):
    phones = [join().sit(player) for player in range(3)]
    phones[0].enter(*before)
    for player, name in passes:
        tap(phones[player], name)
    match = phones[0].enter(play(0, "king", 2))
    assert [phone.me()["asked"] for phone in phones] == [None] * 3
    assert (match["round"]["asked"], match["round"]["reminders"]) == ([], [])


@pytest.mark.parametrize("passes", [[(1, "handmaid"), (2, "princess")], [(2, "princess"), (1, "handmaid")]])
def test_both_may_pass_what_a_king_brings_before_it_is_entered_though_the_king_was_not_passed(join, passes):
    phones = [join().sit(player) for player in range(3)]
    tap(phones[1], "princess")
    phones[0].enter(card(0, "priest"))
    for player, name in passes:
        tap(phones[player], name)
    match = phones[0].enter(play(1, "king", 2))
    assert ([phone.me()["asked"] for phone in phones], match["round"]["asked"]) == ([None] * 3, [])


def test_a_draw_is_not_taken_for_the_unseen_card_that_has_just_won_a_baron(join):
    ada, bo = join().sit(0), join().sit(1)
    ada.enter(play(0, "baron", 1))
    tap(bo, "guard")
    match = ada.enter(card(0, "handmaid"))
    assert (match["round"]["now"]["out"], match["round"]["calls"], bo.me()["asked"]) == ([0], [], None)


def test_a_winner_who_is_ruled_out_after_the_next_deal_does_not_start_it(join, show):
    ada, bo = join().sit(0), join().sit(1)
    bo.enter(*keeps_the_countess_and_wins(ada, show), card(2, "baron"), card(2, "guard"))
    assert bo.seat("Bo", "Ada", "Cy")["round"]["starters"] == []
    shown = bo.rule("out")["round"]
    assert (shown["starters"], shown["now"]["turn"], shown["last_winners"]) == ([], None, [])
    assert bo.seat("Bo", "Cy")["round"]["number"] == 2


def test_a_winner_who_has_left_does_not_start(phone):
    phone.enter(*won_by_ada(), END)
    assert phone.seat("Bo", "Cy")["round"]["starters"] == []


def test_a_draw_that_overtakes_a_play_is_not_taken_for_a_card_that_was_never_passed(pair):
    """Both hold a Guard, and the Baron is a tie."""
    ada, bo = pair
    ada.enter(card(0, "priest"), card(1, "priest"))
    for phone, name in ((ada, "guard"), (ada, "baron"), (bo, "countess")):
        tap(phone, name)
    shown = ada.enter(play(0, "baron", 1), play(1, "guard", 0, "king"))["round"]
    assert (shown["now"]["in_doubt"], shown["calls"], shown["asked"], shown["number"]) == (False, [], [], 1)
    assert (ada.me()["asked"], bo.me()["asked"]) == (None, None)


def test_what_a_king_brings_may_overtake_it_though_neither_card_was_passed_before(pair):
    ada, bo = pair
    ada.enter(card(0, "priest"), card(1, "priest"))
    for phone, name in ((ada, "countess"), (bo, "guard"), (bo, "handmaid")):
        tap(phone, name)
    shown = ada.enter(play(0, "king", 1))["round"]
    assert (ada.me()["asked"], bo.me()["asked"], shown["asked"]) == (None, None, [])


def test_a_loser_who_passes_their_last_card_before_laying_it_starts_no_round(pair):
    ada, bo = pair
    ada.enter(card(0, "priest"), card(1, "princess"))
    tap(bo, "guard")
    match = ada.enter(card(1, "guard"))
    assert (match["round"]["number"], match["scores"]) == (1, [1, 0])
