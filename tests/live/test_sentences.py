"""Whatever a phone gets wrong, it is told in a sentence of its own language."""

import asyncio
import json
import re

import numpy as np
import pytest

from companion.core.language import words
from companion.games.love_letter.editions import EDITIONS
from tests.helpers import NAMES
from vision.capture.photos import jpeg

HEADER = {"event": "game", "game": "love-letter", "players": ["Ada", "Bo"]}
INTERNAL = re.compile(r"Input should|String should|Value error|''|love-letter|standard|\.jpg|[{}]")


def sentences(send):
    """In English and in Italian."""
    answers = {language: send({"lang": language}) for language in ("en", "it")}
    assert [answer.status_code for answer in answers.values()] == [400, 400]
    said = [words(code)[one.json()["key"]].format_map(one.json()["values"]) for code, one in answers.items()]
    assert not [text for text in said if INTERNAL.search(text) or words("it")["error.unexplained"] in text]
    assert said[0] != said[1]
    return said


@pytest.mark.parametrize(("name", "said"), [("", "blank"), ("  ", "blank"), ("x" * 41, "40"), ("a\x07", "control")])
def test_a_bad_rename(phone, name, said):
    rename = {"old": "Ada", "new": name}
    assert said in sentences(lambda query: phone.put("/api/regulars/name", params=query, json=rename))[0]


@pytest.mark.parametrize(
    ("setup", "said"),
    [
        ({"scores": [1.5, 0]}, "a head start is a whole number"),
        ({"scores": [-1, 0]}, "a head start is a whole number"),
        ({"players": NAMES}, "Love Letter with the rules “Standard” is for 2 to 4"),
        ({"players": ["Ada", "x" * 41]}, "40 letters"),
    ],
)
def test_a_bad_set_up(phone, setup, said):
    phone.delete("/api/match")
    setup = {"players": ["Ada", "Bo"]} | setup
    assert said in sentences(lambda query: phone.post("/api/match", params=query, json=setup))[0]


@pytest.mark.parametrize(
    "fields",
    [{"player": "x"}, {"player": -1}, {"player": 0.5}, {"card": ""}, {"card": 3}, {"as": "throw"}, {"t": "soon"}],
)
def test_a_bad_import(phone, fields):
    record = "\n".join(map(json.dumps, [HEADER, {"event": "card", "player": 0, "card": "guard"} | fields]))
    italian = sentences(lambda query: phone.post("/api/matches", params=query, content=record))[1]
    assert italian.startswith(f"riga 2: il campo '{next(iter(fields))}'")
    assert not {"should", "must", "or", "valid"} & set(italian.split())


@pytest.mark.parametrize(("name", "said"), [(" ", "dai un nome"), ("Ours", "manca la Contessa")])
def test_a_deck_with_no_name_or_no_countess(phone, name, said):
    photo = phone.post("/api/teaching/photos", content=jpeg(np.zeros((90, 90, 3), np.uint8))).json()["photo"]
    outline = {"photo": photo, "corners": [[0, 0], [50, 0], [50, 70], [0, 70]]}
    cards = [outline | {"card": card} for card in EDITIONS["standard"].copies if card != "countess"]
    lesson = {"game": "love-letter", "name": name, "cards": cards}
    assert said in sentences(lambda query: phone.post("/api/decks", params=query, json=lesson))[1]


@pytest.mark.parametrize("path", ["/api/matches", "/api/events"])
def test_an_upload_that_is_cut_short_raises_nothing(app, phone, path):
    cookie = "; ".join(f"{name}={value}" for name, value in phone.cookies.items())
    scope = {"type": "http", "method": "POST", "path": path, "query_string": b"", "client": ("127.0.0.1", 1)}
    scope["headers"] = [(b"host", b"127.0.0.1"), (b"cookie", cookie.encode())]
    coming, sent = [{"type": "http.disconnect"}, {"type": "http.request", "body": b"{", "more_body": True}], []

    async def receive():
        return coming.pop()

    async def send(message):
        sent.append(message)

    asyncio.run(app(scope, receive, send))
    assert sent[0]["status"] == 400
