import pytest
from fastapi.testclient import TestClient

from companion.core.store import Store
from companion.live.session import Session
from companion.live.setup import Setup
from companion.web.app import create_app

ADDRESS = "http://127.0.0.1:8470"


class Phone(TestClient):
    def state(self):
        return self.get("/api/state").json()

    def tell(self, event, **more):
        return self.post("/api/events", json={"event": event, **more})

    def timeline(self):
        return self.get(f"/api/matches/{self.state()['match']['id']}").json()["timeline"]

    def sit(self, role):
        assert self.put("/api/role", json={"role": str(role)}).is_success
        return self

    def show(self, player, *cards):
        return self.post("/api/hand", json={"player": player, "cards": cards})


@pytest.fixture
def session(home, finder):
    session = Session(Store(home), finder)
    session.start(Setup(players=["Ada", "Bo", "Cy"]))
    yield session
    session.camera.close()
    session.store.close()


@pytest.fixture
def app(session):
    return create_app(session, ADDRESS, lambda: "https://127.0.0.1:8471")


@pytest.fixture
def stranger(app):
    return Phone(app, ADDRESS)


@pytest.fixture
def join(app):
    def new_phone():
        phone = Phone(app, ADDRESS)
        phone.get("/", params={"key": app.state.auth.key})
        return phone

    return new_phone


@pytest.fixture
def phone(join):
    return join()
