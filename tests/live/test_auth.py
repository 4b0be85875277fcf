import pytest

from companion.web.auth import Auth
from tests.helpers import card
from tests.sessions import OpenSession


def test_every_route_but_the_front_page_needs_the_code(app, stranger):
    paths = app.openapi()["paths"]
    routes = [
        (method, path)
        for path in paths
        for method in paths[path]
        if path not in ("/", "/camera", "/api/join", "/api/words")
    ]
    assert len(routes) > 25
    for method, path in routes:
        assert stranger.request(method, path.replace("{", "1").replace("}", "")).status_code == 401, path


def test_the_short_code_admits_and_guessing_is_slowed(app, stranger, join):
    assert [stranger.post("/api/join", json={"code": "é"}).status_code for _ in range(6)] == [403] * 5 + [429]
    assert stranger.post("/api/join", json={"code": app.state.auth.code}).status_code == 429
    assert join().get("/api/state").is_success  # The QR code still works.


def test_the_short_code_may_be_typed_with_a_space(app, stranger):
    code = app.state.auth.code
    assert stranger.post("/api/join", json={"code": f"{code[:3]} {code[3:]}"}).is_success
    assert stranger.get("/api/state").is_success


def test_a_phone_stays_admitted_after_a_restart(app, session, phone):
    assert Auth(OpenSession(session.store, None)).phone(phone.cookies[app.state.auth.cookie])


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "other.example"},
    ],
)
def test_requests_from_other_sites_change_nothing(phone, headers):
    assert phone.post("/api/events", json={"event": card(0, "guard")}, headers=headers).status_code in (400, 403)
    assert len(phone.timeline()) == 1


def test_oversized_requests_are_refused(phone):
    assert phone.post("/api/events", content=b" " * 200_000).status_code == 413
    assert phone.post("/api/matches", content=iter([b" " * 1_000_000] * 9)).status_code == 413


def test_a_phone_cannot_name_files_or_addresses_on_the_computer(phone, tmp_path):
    assert phone.put("/api/camera", json={"name": str(tmp_path / "video.mp4")}).status_code == 400
    phone.delete("/api/match")
    assert (
        "no deck called"
        in phone.post("/api/match", json={"players": ["A", "B"], "deck": str(tmp_path)}).json()["detail"]
    )
    assert phone.get("/api/decks/court/..%2Fanimals%2Fback").status_code == 404


@pytest.mark.parametrize("players", [["A" * 41, "B"], ["A\nB", "C"], ["Ada", "ada"], ["Ada"], list("ABCDE")])
def test_bad_players_are_refused(phone, players):
    phone.delete("/api/match")
    assert phone.post("/api/match", json={"players": players}).status_code == 400
    assert phone.state()["match"] is None
