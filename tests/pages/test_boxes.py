"""From a bought box to the first heart, and looking after its deck."""

import cv2
import numpy as np
from playwright.sync_api import expect

from companion.decks.shelf import save_deck
from companion.games.catalog import GAMES
from companion.games.love_letter.editions import EDITIONS
from tests.helpers import photo_of, serving
from tests.pages.taps import VOICE, address, choose, enter, menu, said, seat, settled, state_of, tap, topmost

NO_CAMERA = ["play", "--camera", "none"]
CLASSIC = list(EDITIONS["aeg"].copies)
COUNT_TAPS = "window.taps = 0; addEventListener('pointerdown', () => taps++, true)"


def saved(path, picture):
    cv2.imwrite(str(path), np.ascontiguousarray(picture))
    return path


def add(page, path, way="As it is"):
    with page.expect_response("**/teaching/photos?*"):
        page.get_by_label("Add a photo or a PDF").set_input_files(path)
    expect(page.get_by_text("Looking for the cards")).to_have_count(0)
    if way:
        with page.expect_response("**/teaching/name?*"):
            tap(page, way)
        expect(page.get_by_text("Which way is up")).to_have_count(0)


def test_a_new_kanai_box_gets_to_its_first_heart_in_fifteen_taps(open_phone, look, court, tmp_path, home):
    # Two other faces stand in for the second and third Princess.
    photo = photo_of(court, [CLASSIC[:4], CLASSIC[4:], ["spy", "chancellor", "back"]], length=230)[0]
    with serving(*NO_CAMERA) as table:
        page = open_phone(table.link)
        page.evaluate(f"{COUNT_TAPS}; {VOICE}")
        expect(page.get_by_role("button", name="Next")).to_have_count(0)
        tap(page, "Love Letter, Kanai Factory", exact=False)
        add(page, saved(tmp_path / "a.jpg", np.rot90(photo)), None)
        look(page, "teach-sideways")
        tap(page, "Save")
        expect(page.locator("#toast")).to_have_text("Tap the card of photo 1 that is upright.")
        tap(page, "Turned right")
        expect(page.get_by_role("button", name="Princess")).to_have_count(3)
        look(page, "teach")
        tap(page, "Save")
        tap(page, "Next")
        for number, name in enumerate(["Ada", "Bo"], 1):
            page.get_by_role("textbox", name=f"Player {number}").fill(name)
        expect(page.get_by_role("radio", name="Kanai Factory")).to_be_checked()
        look(page, "setup-kanai")
        tap(page, "Start")
        enter(page, "Ada", "Minister")
        enter(page, "Ada", "Wizard")
        expect(seat(page, "Bo").get_by_role("img", name="Score: 1")).to_be_visible()
        expect(page.locator("#message")).to_contain_text("holding the Minister with a 5 or more")
        look(page, "kanai-heart")
        assert page.evaluate("taps") <= 15
        back = cv2.imread(str(home / "decks/Love Letter Kanai Factory/back.jpg"))
        assert np.abs(back.mean(axis=(0, 1)) - court.pictures["back"][0].mean(axis=(0, 1))).max() < 30
        assert "Ada lays the Minister." in said(page)
        seat(page, "Ada").get_by_role("button", name="Minister").click()
        expect(topmost(page)).to_contain_text("Minister, 7. If you hold this card with a 5 or more")


def test_a_draft_outlasts_a_reload_and_a_restart_and_names_a_photo_that_is_gone(
    open_phone, look, court, tmp_path, home
):
    path = saved(
        tmp_path / "a.jpg", photo_of(court, [["guard", *CLASSIC[:2]], CLASSIC[2:5], CLASSIC[5:]])[0][::-1, ::-1]
    )
    with serving(*NO_CAMERA) as table:
        page = open_phone(table.link)
        tap(page, "Love Letter, 16 cards", exact=False)
        add(page, path, "Turned over")
        expect(page.get_by_text("cannot tell the Guard from the Priest")).to_be_visible()
        tap(page, "Priest")
        expect(page.get_by_role("combobox")).to_be_in_viewport()
        page.get_by_role("combobox").select_option("")
        page.get_by_role("button", name="Corner 1").press("ArrowRight")
        look(page, "teach-one")
        tap(page, "Done")
        expect(page.get_by_text("cannot tell")).to_have_count(0)
        page.get_by_label("Name of the deck").fill("Ours")
    [draft] = (home / "drafts").iterdir()
    with serving(*NO_CAMERA, port=table.port):
        page.reload()
        draft.rename(tmp_path / "away")
        tap(page, "Love Letter, 16 cards", exact=False)
        expect(page.locator("dialog .notice")).to_contain_text("Photo 1 is no longer there")
        (tmp_path / "away").rename(draft)
        tap(page, "Save")
        expect(page.get_by_text("Will a camera watch")).to_be_visible()
        page.reload()
        tap(page, "Next")
        expect(page.get_by_role("heading", name="Ours")).to_be_visible()
        expect(page.get_by_role("radio", name="AEG (2012)")).to_be_checked()
    assert sorted(path.stem for path in (home / "decks" / "Ours").glob("*.jpg")) == sorted(CLASSIC)
    assert not draft.exists()


def test_the_names_of_families_stay_with_their_cards(open_phone, look, animals, tmp_path, home):
    rows = [animals.cards[first : first + 6] for first in range(0, 24, 6)]
    one, two = (photo_of(animals, some, size=(1500, 760))[0] for some in (rows[:2], rows[2:]))
    with serving(*NO_CAMERA) as table:
        page = open_phone(table.link)
        tap(page, "Happy Families", exact=False)
        add(page, saved(tmp_path / "empty.jpg", one[:60]), None)
        expect(page.locator("dialog .notice")).to_contain_text("No card was found")
        tap(page, "Remove this photo")
        add(page, saved(tmp_path / "one.jpg", one))
        add(page, saved(tmp_path / "blurred.jpg", cv2.GaussianBlur(two, (0, 0), 6)))
        for number, name in enumerate(["the Bears", "Cats", "Foxes", "Frogs"], 1):
            page.get_by_label(f"Family {number}").fill(name)
        expect(page.get_by_text("is blurred").first).to_be_visible()
        page.get_by_label("Retake this photo").last.set_input_files(saved(tmp_path / "two.jpg", two))
        tap(page, "As it is")
        expect(page.get_by_text("is blurred")).to_have_count(0)
        tap(page, "Remove this photo")
        expect(page.get_by_label("Family 1")).to_have_value("Foxes")
        add(page, tmp_path / "one.jpg", None)
        add(page, tmp_path / "one.jpg", None)
        expect(page.locator("#toast")).to_have_text("That is photo 2 again.")
        page.get_by_label("Family 4").fill("foxes")
        tap(page, "Save")
        expect(page.locator("#toast")).to_contain_text("Two of them are called foxes")
        page.get_by_label("Family 4").fill("Cats")
        look(page, "teach-families")
        tap(page, "Save")
        tap(page, "Next")
        choose(page, "All the cards are dealt")
        look(page, "setup-families")
        tap(page, "Start")
        expect(page.locator(".guide")).to_contain_text("Deal all the cards")
        tap(page, "+ Enter")
        expect(topmost(page)).to_contain_text("A family")
        expect(topmost(page)).not_to_contain_text("Pile empty")
        page.keyboard.press("Escape")
        menu(page, "Rules")
        expect(topmost(page)).to_contain_text("Deal all the cards")
        expect(topmost(page)).to_contain_text("The round ends when every family is down.")
        expect(topmost(page)).not_to_contain_text("draw")
    for name, row in zip(["bears", "cats", "foxes", "frogs"], rows, strict=True):
        son = cv2.resize(cv2.imread(str(home / "decks/Happy Families" / name / "son.jpg")), (20, 28)).astype(int)
        misfits = {card: np.abs(son - cv2.resize(animals.pictures[card][0], (20, 28))).mean() for card in animals.cards}
        assert min(misfits, key=misfits.get) in row


def test_a_deck_is_seen_mended_renamed_exported_deleted_and_imported(open_phone, look, court, tmp_path, home):
    save_deck(
        home / "decks/Ours",
        GAMES["love-letter"],
        [(name, court.pictures[name][0]) for name in [*CLASSIC, "back"]],
        "kanai",
    )
    with serving(*NO_CAMERA) as table:
        page = open_phone(table.link)
        menu(page, "Decks")
        look(page, "decks")
        tap(page, "Ours", exact=False)
        tap(page, "Back")
        tap(page, "Remove this picture")
        expect(page.get_by_role("button", name="Back")).to_have_count(0)
        tap(page, "General")
        look(page, "deck-picture")
        expect(page.get_by_role("button", name="Remove this picture")).to_have_count(0)
        general = page.get_by_role("button", name="General", include_hidden=True).locator("img")
        old = general.get_attribute("src")
        page.get_by_label("Replace it").set_input_files(saved(tmp_path / "scan.png", court.pictures["spy"][0]))
        expect(page.locator("dialog")).to_have_count(2)
        expect(general).not_to_have_attribute("src", old)
        page.get_by_label("Name of the deck").fill("Nonna & co")
        tap(page, "Rename")
        expect(page.get_by_role("heading", name="Nonna & co")).to_be_visible()
        look(page, "deck")
        with page.expect_download() as download:
            page.get_by_role("link", name="Export this deck").click()
        download.value.save_as(exported := tmp_path / download.value.suggested_filename)
        tap(page, "Delete this deck")
        expect(page.get_by_role("button", name="Nonna & co")).to_have_count(0)
        page.get_by_label("Import a deck").set_input_files(exported)
        expect(page.get_by_role("button", name="Minister")).to_be_visible()
        for _ in range(2):
            tap(page, "Close")
        tap(page, "Nonna & co", exact=False)
        expect(page.get_by_text("Will a camera watch")).to_be_visible()
        assert state_of(page)["setup"]["rules"] == "kanai"


def test_set_up_asks_for_the_box_again_when_its_deck_is_deleted(open_phone, court, home):
    save_deck(home / "decks/Ours", GAMES["love-letter"], [(name, court.pictures[name][0]) for name in CLASSIC], "aeg")
    with serving(*NO_CAMERA) as table:
        page = open_phone(table.link)
        tap(page, "Ours", exact=False)
        expect(page.get_by_text("Will a camera watch")).to_be_visible()
        assert page.request.delete(address(page, "shelf?deck=Ours")).ok
        expect(page.get_by_text("Which box")).to_be_visible()


def test_cards_of_no_known_deck_are_learned_from_the_camera_in_mid_match(open_phone, look, table, court, monkeypatch):
    monkeypatch.setattr("companion.live.seeing.WARNING", 0)
    session, page = table.session, open_phone(table.link)
    session.camera.frame, session.camera._notes = photo_of(court, [CLASSIC[:4], CLASSIC[4:]])[0], ["untaught"]
    session.camera_changed()
    tap(page, "Learn these cards")
    look(page, "learn-these")
    tap(page, "Love Letter, 16 cards", exact=False)
    tap(page, "Show the live picture")
    tap(page, "Use the camera's view")
    tap(page, "As it is")
    tap(page, "Save")
    settled(page)
    expect(page.get_by_role("textbox", name="Player 4")).to_have_value("Di")
    expect(page.get_by_role("radio", name="AEG (2012)")).to_be_checked()
