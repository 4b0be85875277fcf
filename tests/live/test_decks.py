"""Boxes, and looking after decks."""

import io
import zipfile

import numpy as np
import pytest

from companion.decks.label import read_label
from companion.decks.shelf import every_deck, locate, save_deck
from companion.games.catalog import GAMES
from companion.games.love_letter.editions import EDITIONS
from companion.live.setup import Setup
from tests.helpers import END, card, family, photo_of, won_by_ada
from vision.capture.photos import jpeg
from vision.cards.deck import load_deck
from vision.synthetic.passes import a_pass, ceiling

LETTER = GAMES["love-letter"]
CLASSIC = list(EDITIONS["aeg"].copies)


@pytest.fixture
def teach(home, court):
    def save(name, box, cards=(*CLASSIC, "back")):
        save_deck(home / "decks" / name, LETTER, [(one, court.pictures[one][0]) for one in cards], box)

    return save


def choose(phone, deck, game="love-letter"):
    phone.delete("/api/match")
    assert phone.put("/api/box", json={"game": game, "deck": deck}).is_success
    return phone.state()["setup"]


def start(phone, deck, game="love-letter", **changes):
    assert phone.post(
        "/api/match", json=choose(phone, deck, game) | {"players": ["Ada", "Bo", "Cy"]} | changes
    ).is_success
    return phone.state()["match"]["id"]


def tell(phone, *events):
    assert all(phone.post("/api/events", json={"event": event}).is_success for event in events)


@pytest.mark.parametrize(
    ("box", "count", "last", "rules"),
    [
        ("aeg", 9, ["countess", "princess", "back"], "aeg"),
        ("aeg", 16, ["king", "countess", "princess"], "aeg"),
        ("aeg", 21, ["king", "countess", "princess"], "2019"),
        ("standard", 11, ["countess", "princess", "back"], "2019"),
        ("kanai", 11, ["princess", "princess", "back"], "kanai"),
        ("kanai", 18, ["princess"] * 3, "kanai"),
    ],
)
def test_the_box_and_the_number_of_cards_give_the_names_and_the_rules(phone, teach, box, count, last, rules):
    names = LETTER.deck_shape.names_in_order([count], box)
    teach("Ours", box, names)
    assert (names[-3:], choose(phone, "Ours")["rules"]) == (last, rules)


def test_a_deck_remembers_its_rules_and_the_table_keeps_its_own_choices(phone, teach):
    teach("Ours", "aeg")
    start(phone, "Ours", rules="standard", options={"hearts": 2, "guide": True})
    assert (choose(phone, "court")["options"], choose(phone, "Ours")["options"]) == (
        {"guide": True},
        {"hearts": 2, "guide": True},
    )
    assert phone.state()["setup"]["rules"] == "standard"


def test_sentences_have_the_names_on_the_box(phone, teach, court):
    teach("Ours", "2019", court.cards)
    for deck, name in (("Ours", "la Serva"), ("court", "l'Ancella")):
        start(phone, deck, rules="2019")
        tell(phone, card(0, "handmaid", "play"), card(1, "baron", "play", target=0))
        assert name in phone.get("/api/state?lang=it").json()["match"]["round"]["calls"][0]["text"]


def test_a_match_follows_its_deck_through_a_rename_and_outlives_it(phone, home, animals):
    cards = [(name.replace("fox", "bakers"), animals.pictures[name][0]) for name in animals.cards if name[0] == "f"]
    save_deck(home / "decks" / "Trades", GAMES["happy-families"], cards)
    number = start(phone, "Trades", "happy-families")
    tell(phone, family(0, "bakers"))
    assert phone.put("/api/shelf?deck=Trades", json={"name": "Mestieri"}).is_success
    assert phone.state()["setup"]["deck"] == "Mestieri"
    phone.delete("/api/match")
    assert phone.delete("/api/shelf?deck=Mestieri").is_success
    assert [deck["name"] for deck in phone.get("/api/decks").json()["decks"]] == ["animals", "court", "court-first"]
    past = phone.get(f"/api/matches/{number}").json()
    assert phone.get(f"/api/decks/{past['deck']}/bakers/son").is_success
    assert phone.post(f"/api/matches/{number}/resume").is_success
    assert "bakers/son" in phone.state()["cards"]
    phone.delete("/api/match")
    assert phone.state()["setup"]["deck"] == "animals"
    assert phone.delete(f"/api/matches/{number}").is_success
    assert len(every_deck()) == 3


def test_a_bad_rename_changes_nothing(phone, teach, home):
    teach("Ours", "aeg")
    answers = [phone.put("/api/shelf?deck=Ours", json={"name": name}) for name in ("", "Court", "../up")]
    answers += [phone.put("/api/shelf?deck=court", json={"name": "Mine"}), phone.delete("/api/shelf?deck=court")]
    assert [one.json()["key"].split(".", 1)[1] for one in answers] == [
        "deck.nameless",
        "deck_exists",
        "bad_name",
        *["deck.not_ours"] * 2,
    ]
    assert [path.name for path in (home / "decks").iterdir()] == ["Ours"]


def test_a_deck_comes_back_from_its_export(phone, teach):
    teach("Ours", "kanai", [*CLASSIC, "princess"])
    exported = phone.get("/api/shelf/export?deck=Ours").content
    assert phone.post("/api/shelf?file=Ours.zip", content=exported).json() == {"name": "Ours 2"}
    files = [{path.name: path.read_bytes() for path in locate(name).iterdir()} for name in ("Ours", "Ours 2")]
    assert (files[0] == files[1], read_label(locate("Ours 2")).box) == (True, "kanai")


@pytest.mark.parametrize(
    ("change", "said"),
    [({"x/King.PNG": None}, "no picture of the King"), ({"x/King.PNG": b""}, "King.PNG: cannot read"), ({}, None)],
)
def test_a_zipped_folder_is_imported_or_refused_with_its_cause(phone, court, home, change, said):
    files = {f"x/{name.title()}.PNG": jpeg(court.pictures[name][0]) for name in CLASSIC} | {"__MACOSX/x/._Re.PNG": b"0"}
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in (files | change).items():
            if content is not None:
                archive.writestr(name, content)
    answer = phone.post("/api/shelf", params={"file": "my: deck.v2.zip"}, content=packed.getvalue()).json()
    assert said in answer["detail"] if said else answer == {"name": "my deck v2"}
    assert len(list((home / "decks").iterdir())) == (not said)
    assert "not a zip" in phone.post("/api/shelf?file=a.zip", content=b"a photo").json()["detail"]


@pytest.mark.slow
def test_one_picture_is_replaced_or_removed_and_the_camera_follows(session, phone, teach, court):
    teach("Ours", "aeg")
    start(phone, "Ours")
    before = phone.state()["shelf_version"]
    ids = {one["card"]: one["id"] for one in phone.get("/api/shelf?deck=Ours").json()["pictures"]}
    king, back = (f"/api/shelf/picture?deck=Ours&picture={ids[name]}" for name in ("king", "back"))
    assert phone.delete(king).json()["key"] == "error.deck.only_picture"
    wrong = [jpeg(court.pictures["priest"][0]), jpeg(photo_of(court, [["spy", "king"]])[0])]
    assert [phone.put(king, content=one).json()["key"] for one in wrong] == ["error.deck.alike", "error.several_cards"]
    assert phone.put(king, content=jpeg(photo_of(court, [["spy"]], length=500)[0])).is_success
    assert (phone.delete(back).is_success, phone.delete(king).status_code) == (True, 404)
    reader = session.camera.reader
    assert [seen.card for seen in reader.read_photo(photo_of(court, [["spy"]])[0])] == ["king"]
    assert ("back" in reader.namer.cards, phone.state()["shelf_version"] == before) == (False, False)


@pytest.mark.parametrize("has_a_score", [True, False])
def test_cards_that_are_learned_in_mid_match_keep_its_score_or_bring_their_rules(phone, teach, has_a_score):
    start(phone, "court")
    tell(phone, *[*won_by_ada(), END] * has_a_score)
    teach("Ours", "aeg")
    assert phone.put("/api/match/deck", json={"deck": "Ours"}).is_success
    state = phone.state()
    assert (state["setup"]["deck"], state["setup"]["players"]) == ("Ours", ["Ada", "Bo", "Cy"])
    assert (
        state["match"]["scores"] == [1, 0, 0]
        if has_a_score
        else (state["match"], state["setup"]["rules"]) == (None, "aeg")
    )


@pytest.mark.slow
def test_the_first_design_is_still_read_in_a_hand_and_over_a_phone(phone, court):
    first, rng = load_deck(locate("court-first")), np.random.default_rng(0)
    assert [len(some) for some in court.pictures.values()] == [1] * 11
    for number, name in enumerate(court.cards):
        start(phone, "court", rules="2019", options={"checks": "full"})
        phone.put("/api/role", json={"role": "0"})
        photo = jpeg(photo_of(first, [[name]], length=520)[0])
        assert phone.post("/api/hand/photo", content=photo).json() == {"cards": [name]}
        frames = [jpeg(frame) for frame in list(a_pass(rng, ceiling(rng), first.pictures[name][0]))[3:5]]
        for frame, last in ((frames[0], False), (frames[1], False), (frames[1], True)):
            phone.post("/api/hand/frame", params={"number": number, "last": last}, content=frame)
        assert phone.state()["me"]["hands"]["0"]["cards"] == [name]


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ('\ufeff{"box": " Kanai"}', None),
        ('{"box": "kanai",}', "not a JSON object"),
        ('{"rules": "kani"}', "no rules called"),
        ('{"options": {"hearts": null}}', "'hearts' has the wrong kind of value"),
    ],
)
def test_a_label_that_was_typed_is_used_or_refused_with_its_cause(phone, teach, home, written, said):
    teach("Ours", "aeg")
    (home / "decks/Ours/deck.json").write_text(written, encoding="utf-8")
    phone.delete("/api/match")
    answer = phone.put("/api/box", json={"game": "love-letter", "deck": "Ours"}).json()
    assert said in answer["detail"] if said else phone.state()["setup"]["rules"] == "kanai"


def test_the_camera_does_not_change_to_a_box_whose_cards_have_other_rules(teach):
    teach("Ours", "aeg")
    teach("Kanai", "kanai")
    others = ({deck.folder.name for deck in Setup(rules=rules).other_decks()} for rules in ("standard", "kanai"))
    assert list(others) == [{"court-first", "Ours"}, {"court-first", "Kanai"}]
