import pytest
from fastapi.testclient import TestClient

from companion.core.store import Store
from companion.live.setup import Setup
from companion.web.app import create_app
from tests.sessions import OpenSession
from vision.cards.reader import Reader

ADDRESS = "http://127.0.0.1:8470"


class Phone(TestClient):
    def state(self):
        return self.get("/api/state").json()

    def tell(self, event, **more):
        return self.post("/api/events", json={"event": event, **more})

    def match(self):
        return self.state()["match"]

    def enter(self, *events):
        for event in events:
            assert (answer := self.tell(event)).is_success, answer.text
        return self.match()

    def calls(self):
        return [(call["rule"], call["players"]) for call in self.match()["round"]["calls"]]

    def rule(self, choice):
        call = self.match()["round"]["calls"][-1]
        assert self.tell({"event": "ruling", "choice": choice}, about=call["about"]).is_success
        return self.match()

    def undo(self):
        assert self.post("/api/undo", json={"version": self.match()["version"]}).is_success
        return self.match()

    def seat(self, *players, **more):
        assert (answer := self.put("/api/players", json={"players": players, **more})).is_success, answer.text
        return self.match()

    def export(self, match=None):
        return self.get(f"/api/matches/{match or self.match()['id']}/record").text

    def timeline(self):
        return self.get(f"/api/matches/{self.state()['match']['id']}").json()["timeline"]

    def now(self):
        return self.match()["round"]["now"]

    def answer(self, answer):
        [doubt] = [doubt for doubt in self.now()["doubts"] if doubt["pressing"]]
        assert self.post(f"/api/doubts/{doubt['id']}", json={"answer": answer}).is_success
        return self.match()

    def me(self):
        return self.state()["me"]

    def sit(self, role, **more):
        assert self.put("/api/role", json={"role": str(role), **more}).is_success
        return self

    def show(self, player, *cards, sure=False):
        return self.post("/api/hand", json={"player": player, "cards": cards, "sure": sure})


def phone_at(app, cookies=None):
    phone = Phone(app, ADDRESS, cookies=cookies)
    phone.get("/", params={"key": app.state.auth.key})
    return phone


def app_of(session):
    return create_app(session, ADDRESS, lambda: "https://127.0.0.1:8471")


@pytest.fixture
def session(request, home, finder, court):
    session = OpenSession(Store(home), finder)
    if not request.node.get_closest_marker("slow"):  # Loading the deck would take longer than the test.
        session.camera.reader = Reader(finder, court)
        session.evening.cards, session.evening.deck_folder = Setup().cards(), court.folder
    session.start(Setup(players=["Ada", "Bo", "Cy"]))
    yield session
    session.camera.close()
    session.store.close()


@pytest.fixture
def app(session):
    return app_of(session)


@pytest.fixture
def stranger(app):
    return Phone(app, ADDRESS)


@pytest.fixture
def join(app):
    return lambda: phone_at(app)


@pytest.fixture
def phone(join):
    return join()
