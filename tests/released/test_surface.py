"""Every command, flag and route that docs/formats.md has named in a release."""

import json

import cv2
import pytest
from typer.main import get_command

from companion.cli import app
from tests.helpers import card, hand, photo_of, run
from tests.released.conftest import RELEASE, client_of, holds
from vision.cards.deck import load_deck

TABLE = "--game --rules --players --deck --option --seats --model"
SERVER = "--host --port --no-browser"
COMMANDS = {
    "demo": f"--game --speed --model {SERVER}",
    "play": f"--camera --new {TABLE} {SERVER}",
    "watch": f"--record {TABLE}",
    "scan": "--deck --json --annotate --model",
    "replay": "--json",
    "deck teach": "--game --out --names --camera --model",
    "deck list": "",
    "deck print": "--paper --out",
    "train": "--deck --out --recipe --epochs --start",
    "doctor": "--camera --model --host --port",
}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_takes_its_flags(name):
    command = get_command(app)
    for word in name.split():
        command = command.commands[word]
    assert set(COMMANDS[name].split()) <= {flag for one in command.params for flag in one.opts + one.secondary_opts}


def test_scan_prints_corners_card_and_confidence(old_home, tmp_path):
    cv2.imwrite(str(path := tmp_path / "a.jpg"), photo_of(load_deck(old_home / "decks/ours"), [["guard", "back"]])[0])
    line = json.loads(run("scan", "--json", "--deck", "ours", path).stdout)
    assert (line["file"], [one["card"] for one in line["cards"]]) == (str(path), ["guard", "back"])
    assert all([len(xy) for xy in one["corners"]] == [2] * 4 and 0 < one["confidence"] <= 1 for one in line["cards"])


def test_the_routes_answer_as_documented():
    flags = ["--game", "love-letter", "--rules", "aeg", "--players", "Ada,Bo", "--deck", "court", "--new"]
    with client_of("play", "--camera", "none", *flags, "--option", "hearts=1", "--seats", ".5,.8 .5,.2") as phone:
        code = next(line for line in phone.table.stdout if line.startswith("Short code"))[12:18]
        assert phone.get("/api/state").status_code == 401
        assert phone.post("/api/join", json={"code": "wrong"}).status_code == 403
        assert phone.post("/api/join", json={"code": code}).is_success
        assert phone.get("/api/state").is_success
        phone.cookies.clear()
        phone.get(phone.table.link)

        assert phone.post("/api/events", json={"event": card(0, "princess")}).is_success
        match = {"id": 1, "game": "love-letter", "rules": "aeg", "players": ["Ada", "Bo"], "scores": [0, 1]}
        assert holds(phone.get("/api/state").json(), {"match": match | {"winners": [1]}})
        with phone.stream("GET", "/api/stream") as stream:
            message = next(line for line in stream.iter_lines() if line.startswith("data: {"))
        assert holds(json.loads(message[6:]), {"match": match})

        record = (RELEASE / "records/2.jsonl").read_bytes()
        imported = phone.post("/api/matches", content=record).json()["id"]
        assert phone.get(f"/api/matches/{imported}/record").content == record

        refusals = [
            phone.post("/api/events", json={"event": hand(0, "king")}),
            phone.post("/api/events", json={"event": card(0, "guard"), "edits": "earlier"}),
            phone.post("/api/events", content=b" " * 200_000),
        ]
        assert [(one.status_code, "detail" in one.json()) for one in refusals] == [(s, True) for s in (400, 409, 413)]


def test_the_documented_module_commands_exist():
    from datasets.art import animals, court  # noqa: F401
    from tests.benchmarks import family_layouts, laptop, letter_rounds, verdicts

    assert all(map(callable, (family_layouts.main, letter_rounds.main, laptop.memory, verdicts.timed)))
