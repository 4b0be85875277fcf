"""A table of simulated players, with phones that call the real application. No socket is opened."""

import asyncio
import json
from collections import Counter
from functools import cache
from http.cookies import SimpleCookie
from unittest.mock import patch

import cv2
import numpy as np

from companion.core.store import Store
from companion.games.love_letter.editions import EDITIONS
from companion.live.setup import Setup
from companion.web.app import create_app
from companion.web.auth import Auth
from tests.helpers import NAMES
from tests.sessions import OpenSession
from vision.cards.naming import Sighting

HOST = "127.0.0.1:8470"
_NO_PICTURES = patch.object(Setup, "load_deck", lambda _: None)
_CARDS = list(EDITIONS["2019"].copies)


class FaultError(AssertionError):
    """An `untrue` statement, a `false call`, a `wrong heart` or a `dead end`."""

    def __init__(self, kind, what):
        super().__init__(f"{kind}: {what}")
        self.kind = kind


def expect(holds, what, kind="untrue"):
    if not holds:
        raise FaultError(kind, what)


@cache
def frame_of(card):
    return cv2.imencode(".png", np.full((8, 8, 3), _CARDS.index(card), np.uint8))[1].tobytes()


class ShadeReader:
    """Stands in for the eyes alone: a frame's shade says which card it is."""

    def read_hole_card(self, picture, thorough):
        return Sighting(_CARDS[picture[0, 0, 0]], np.zeros((4, 2)), 1.0)


async def _at_once(function, *arguments, **_):
    return function(*arguments)


class Phone:
    """A test client would start threads for each request, which takes longer than the request."""

    def __init__(self, table):
        self.table, self.cookie = table, ""
        self.send("GET", f"/?key={table.app.state.auth.key}")

    def send(self, method, address, body=None):
        path, _, query = address.partition("?")
        content, messages = body if isinstance(body, bytes) else json.dumps(body).encode() if body else b"", []
        headers = {"host": HOST, "cookie": self.cookie, "content-type": "application/json"}
        scope = {"type": "http", "asgi": {"spec_version": "2.4"}, "scheme": "http", "client": ("127.0.0.1", 1)}
        scope |= {"method": method, "path": path, "query_string": query.encode()}
        scope["headers"] = [(name.encode(), value.encode()) for name, value in headers.items()]

        async def receive():
            return {"type": "http.request", "body": content}

        async def keep(message):
            messages.append(message)

        with patch("anyio.to_thread.run_sync", _at_once), _NO_PICTURES:
            self.table.loop.run_until_complete(self.table.app(scope, receive, keep))
        for name, morsel in SimpleCookie(dict(messages[0]["headers"]).get(b"set-cookie", b"").decode()).items():
            self.cookie = f"{name}={morsel.value}"
        return messages[0]["status"], b"".join(message.get("body", b"") for message in messages[1:])

    def refusal(self, method, path, body=None):
        """Its key, or None if it was done."""
        status, answer = self.send(method, f"/api/{path}", body)
        self.table.log.append(f"{method} {path} {body if not isinstance(body, bytes) else ''}")
        return None if status == 200 else json.loads(answer)["key"]

    def do(self, method, path, body=None):
        expect(not (key := self.refusal(method, path, body)), f"{path} was refused: {key}", "dead end")

    def tell(self, event, **more):
        self.do("POST", "events", {"event": event, **more})

    def state(self):
        return json.loads(self.send("GET", "/api/state")[1])

    def match(self):
        return self.state()["match"]

    def undo(self):
        self.do("POST", "undo", {"version": self.match()["version"]})


class Table:
    def __init__(self, home):
        self.home, self.loop, self.log, self.counts = home, asyncio.new_event_loop(), [], Counter()
        self.session = self._session()
        self.app = create_app(self.session, f"http://{HOST}", lambda: "")
        self.screen, self.phones = Phone(self), [Phone(self) for _ in NAMES]

    def _session(self):
        session = OpenSession(Store(self.home), None)
        session.camera.reader, session.camera.use_deck = ShadeReader(), lambda *_: None
        return session

    def start(self, players, **setup):
        self.log = []
        self.screen.do("DELETE", "match")
        self.screen.do("POST", "match", {"players": NAMES[:players], **setup})
        for phone in self.phones:
            phone.do("PUT", "role", {"role": None})
        self.log = self.log[1:2]

    def wait(self, seconds):
        self.session.evening.began -= seconds

    def restart(self):
        self.log.append("restart")
        self.counts["restarts"] += 1
        self.session.store.close()
        self.session = self._session()
        if self.session.match_id:
            with _NO_PICTURES:
                self.session.resume()
        self.app.state.session, self.app.state.auth, self.app.state.passes = self.session, Auth(self.session), {}

    def close(self):
        self.session.store.close()
        self.loop.close()

    def mistap(self, rng, wrong, right):
        """A wrong event goes in, and is put right in one of the ways that the page offers. True if `right` is in."""
        phone, match_id = self.screen, self.session.match_id
        if phone.refusal("POST", "events", {"event": wrong}):
            return False
        self.counts["mis-taps"] += 1
        match, way = phone.match(), rng.choice(["undo", "restart", "delete", "change"])
        entry = match["recent"][-1]["id"]
        if way == "undo" or match["id"] != match_id:
            phone.undo()
            return False
        if way == "restart":
            self.restart()
            phone.undo()
        elif way == "delete":
            phone.do("DELETE", f"events/{entry}")
        else:
            phone.do("PUT", f"events/{entry}", {"event": right})
        return way == "change"
