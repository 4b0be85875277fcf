"""People, records and secrets, as a phone handles them."""

from playwright.sync_api import expect

from tests.helpers import adjust, card, serving
from tests.pages.taps import menu, seat, settled, tap, tell, to_the_players

THREE = ["play", "--camera", "none", "--players", "Ada,Bo,Cy"]


def test_a_head_start_follows_its_player_and_a_merge_is_asked_for_and_undone(open_phone, look):
    with serving("play", "--camera", "none") as table:
        page = open_phone(table.link)
        to_the_players(page)
        page.get_by_text("House rules").click()
        for number, name in ((1, "Ada"), (2, "Bo")):
            page.get_by_role("textbox", name=f"Player {number}").fill(name)
        page.get_by_label("Head start 2").fill("2")
        tap(page, "Move player 2 up")
        expect(page.get_by_label("Head start 1")).to_have_value("2")
        tap(page, "Start")
        expect(seat(page, "Bo").get_by_role("button", name="Score: 2")).to_be_visible()
        tell(page, adjust(0, 9))
        menu(page, "New match")
        menu(page, "Standings")
        tap(page, "Ada")
        page.get_by_label("Name").fill("bo")
        tap(page, "Save")
        expect(page.get_by_text("These two have played against each other.")).to_be_visible()
        look(page, "merge")
        tap(page, "Yes, merge them")
        expect(page.locator("dialog").get_by_role("row")).to_have_count(2)
        tap(page, "Bo")
        tap(page, "Ada is not Bo: part them")
        expect(page.locator("dialog").get_by_role("row")).to_have_count(3)
        tap(page, "Bo")
        page.get_by_label("Name").fill("Rob")
        tap(page, "Save")
        expect(page.get_by_label("Player 1", exact=True)).to_have_value("Rob")


def test_a_phone_is_told_of_a_lost_part_and_of_hands_that_an_export_lacks(open_phone, look):
    with serving(*THREE) as table:
        desk, page = open_phone(table.link), open_phone(table.link)
        menu(desk, "Who are you?")
        tap(desk, "The policeman (not playing)")
        settled(desk)
        assert desk.request.post(f"{desk.url}api/hand", data={"player": 0, "cards": ["king"]}).ok
        tell(page, card(0, "priest"), adjust(0, 9))
        tap(page, "Rematch")
        desk.reload()
        look(desk, "part-ended")
        tap(desk, "Be the policeman again")
        expect(desk.get_by_text("What was Ada dealt?")).to_be_visible()
        menu(page, "Past matches")
        tap(page, "Ada 9", exact=False)
        expect(page.get_by_text("It is whole from")).to_be_visible()


def test_every_screen_warns_of_the_live_picture(open_phone, look):
    with serving("play", "--camera", "phone", "--players", "Ada,Bo") as table:
        link = next(line for line in table.stdout if line.startswith("https://")).strip()
        tap(open_phone(link, ignore_https_errors=True), "Start the camera")
        page, other = open_phone(table.link), open_phone(table.link)
        menu(other, "Timeline")
        page.locator("button.status").click()
        tap(page, "Show the live picture")
        expect(other.locator("dialog").get_by_text("every phone can see the camera's live picture")).to_be_visible()
        look(other, "live-picture")
        tap(other, "Stop the live picture")
        expect(page.get_by_role("button", name="Show the live picture")).to_be_visible()
