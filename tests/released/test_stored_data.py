"""What users stored with a release opens whole."""

import json

import pytest

from tests.helpers import card, run
from tests.released.conftest import EXPECTED, RELEASE, client_of, holds


def events(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_store_resumes_with_its_matches_phones_pictures_and_hands(old_home):
    with client_of("play", "--camera", "none", cookies=EXPECTED["cookies"]) as phone:
        state = phone.get("/api/state").json()
        assert holds(state["match"], EXPECTED["match"])
        assert (state["setup"]["deck"], state["me"]["hands"]["0"]["cards"]) == ("ours", ["king"])
        assert phone.table.link.endswith(EXPECTED["key"])
        for number in EXPECTED["replays"]:
            written = (RELEASE / "records" / f"{number}.jsonl").read_text(encoding="utf-8")
            (header, *rest), (old_header, *old) = (
                events(phone.get(f"/api/matches/{number}/record").text),
                events(written),
            )
            assert (header.keys() - old_header.keys() - {"withheld"}, header | old_header, rest) == (
                {"id", "started", "deck"},
                header,
                old,
            )
        assert [phone.get(f"/api/pictures/{name}").content[:2] for name in EXPECTED["pictures"]] == [b"\xff\xd8"] * 2
        assert phone.post("/api/events", json={"event": card(0, "king")}).is_success


@pytest.mark.parametrize("number", EXPECTED["replays"])
def test_a_record_gives_the_same_verdict(number):
    done = run("replay", "--json", RELEASE / "records" / f"{number}.jsonl")
    assert holds(json.loads(done.stdout), EXPECTED["replays"][number])


def test_a_misread_report_replays(tmp_path):
    done = run("watch", RELEASE / "home/misreads/misread.zip", "--record", tmp_path / "again.jsonl")
    assert done.returncode == 0, done.stderr
    header, *rest = events((tmp_path / "again.jsonl").read_text(encoding="utf-8"))
    assert header["players"] == EXPECTED["match"]["players"]
    assert [(one["player"], one["card"]) for one in rest if "card" in one][-2:] == [(1, "priest"), (2, "handmaid")]


def test_a_taught_deck_is_listed(old_home):
    assert "ours: love-letter (standard, aeg)" in run("deck", "list").stdout
