import json
import re
import shutil
import socket
from itertools import chain
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pytest

from companion.cli.options import chosen
from companion.decks.shelf import locate
from companion.games.love_letter.editions import EDITIONS
from companion.games.love_letter.film import Habits, LetterFilm
from companion.games.love_letter.players import LetterGame
from companion.games.seats import evenly_spaced
from companion.live.setup import Setup
from tests.helpers import photo_of, run, write_video
from vision.cards.deck import load_deck
from vision.synthetic.stage import Setting, Stage

EIGHT = list(EDITIONS["standard"].copies)


@pytest.fixture
def grid(tmp_path, court):
    cv2.imwrite(str(tmp_path / "grid.jpg"), photo_of(court, [EIGHT[:3], EIGHT[3:6], [*EIGHT[6:], "back"]])[0])
    return tmp_path / "grid.jpg"


def test_scan_names_the_cards_and_marks_the_photo(grid, tmp_path):
    done = run("scan", "--json", "--deck", "court", "--annotate", tmp_path / "marked.png", grid)
    assert [card["card"] for card in json.loads(done.stdout)["cards"]] == [*EIGHT, "back"]
    assert cv2.absdiff(cv2.imread(str(tmp_path / "marked.png")), cv2.imread(str(grid))).max() > 100


def test_a_deck_taught_from_one_photo_referees_a_video(grid, tmp_path, court):
    assert run("deck", "teach", "Nonna's", "--game", "love-letter", grid).returncode == 0
    assert "Nonna's: love-letter (standard, aeg)" in run("deck", "list").stdout
    game, stage = LetterGame("standard", 3, Random(5)).play(), Stage(Setting(), np.random.default_rng(0))
    video = write_video(
        tmp_path / "round.mp4", chain(stage.wait(1), LetterFilm(stage, court, evenly_spaced(3), Habits()).round(game))
    )
    table, record, log = ["--players", "Ada,Bo,Cy", "--deck", "Nonna's"], tmp_path / "round.jsonl", tmp_path / "v.jsonl"
    run("watch", video, *table, "--record", record, "--views", log)
    again = run("watch", log, *table, "--record", tmp_path / "again.jsonl", "--debug")
    assert re.search(r"^decoder: [\d.]+ nats: \d:", again.stderr, re.MULTILINE)
    assert (tmp_path / "again.jsonl").read_text() == record.read_text()
    events = [json.loads(line) for line in record.read_text().splitlines()]
    assert [(e["player"], e["card"]) for e in events if "card" in e] == [(e.player, e.card) for e in game.seen("cards")]
    assert json.loads(run("replay", "--json", record).stdout)["scores"] == game.hearts


def test_a_video_that_is_cut_short_is_refereed_with_a_warning(tmp_path):
    stage, video = Stage(Setting(size=(320, 240), card=60), np.random.default_rng(0)), tmp_path / "table.avi"
    whole = write_video(video, stage.wait(10)).read_bytes()
    assert run("watch", video).stderr == ""
    video.write_bytes(whole[: len(whole) * 7 // 10])
    done = run("watch", video)
    assert (done.returncode, "of 10 s, so it is cut short" in done.stderr) == (0, True)


def test_a_quartet_deck_is_taught_from_several_photos(tmp_path, animals):
    for number in range(2):
        rows = [animals.cards[first : first + 4] for first in range(18 * number, 18 * number + 18, 6)]
        cv2.imwrite(str(tmp_path / f"{number}.png"), photo_of(animals, rows)[0])
    run(
        "deck",
        "teach",
        "x",
        "--game",
        "happy-families",
        "--out",
        tmp_path / "deck",
        tmp_path / "0.png",
        tmp_path / "1.png",
    )
    taught = sorted(path.relative_to(tmp_path / "deck").as_posix() for path in (tmp_path / "deck").glob("*/*"))
    assert taught == [f"{family}/{member}.jpg" for family in range(1, 7) for member in range(1, 5)]


@pytest.mark.parametrize(
    ("game", "paper", "pages", "points"), [("love-letter", "a4", 6, 595.3), ("happy-families", "letter", 10, 612)]
)
def test_a_deck_prints_at_true_size(tmp_path, game, paper, pages, points):
    run("deck", "print", game, "--paper", paper, "--out", tmp_path / "deck.pdf")
    widths = re.findall(rb"/MediaBox \[ ?0 0 ([\d.]+)", (tmp_path / "deck.pdf").read_bytes())
    assert [float(width) for width in widths] == pytest.approx([points] * pages, abs=0.3)
    # The second sheet is nine backs, so a back's pattern comes again at every card's width and length.
    packed = (tmp_path / "deck.pdf").read_bytes().split(b"stream\n\xff\xd8")[2]
    sheet = cv2.imdecode(np.frombuffer(b"\xff\xd8" + packed, np.uint8), cv2.IMREAD_REDUCED_GRAYSCALE_2)
    inked = cv2.morphologyEx((sheet < 200).astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    backs = np.array(
        [cv2.boundingRect(one) for one in cv2.findContours(inked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]]
    )
    corners = backs[backs[:, 2] > 200, :2] / sheet.shape[1] * points / 72 * 25.4
    assert (len(corners), np.ptp(corners, axis=0) / 2) == (9, pytest.approx([63, 88], abs=0.3))


def test_doctor_says_that_cards_are_too_small(tmp_path, court):
    photo, _ = photo_of(court, [EIGHT[:3]], size=(640, 360), length=45)
    video = write_video(tmp_path / "far.mp4", [(photo, 0)] * 14)
    assert "move the camera closer" in run("doctor", "--camera", video, "--host", "127.0.0.1", "--port", 0).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("play --camera 97", "plug it in"),
        ("play --camera gone.mp4", "no video"),
        ("play --camera none --deck short", "no picture of the King"),
        ("play --camera none --players Ada,Bo --seats 0.5,0.5", "one for each"),
        ("play --camera none --game chess", "no game called"),
        ("play --camera none --players Ada,Bo --option ties=maybe", "'ties' must be"),
        ("watch text.mp4", "cannot read text.mp4 as a video"),
        ("watch text.jsonl", "line 1 is not a table view"),
        ("watch gone.jsonl", "gone.jsonl: No such file"),
        ("watch text.mp4 --views views.txt", "must end in .jsonl"),
        ("scan text.mp4", "not a JPEG"),
        ("scan --model text.mp4 x.jpg", "not a card finder"),
        ("replay gone.jsonl", "cannot read"),
        ("deck teach ../up --game love-letter", "cannot be a name"),
        ("scan --colour", "No such option"),
    ],
)
def test_bad_input_gives_one_line_and_status_2(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    for name in ("text.mp4", "text.jsonl"):
        Path(name).write_text("not a video")
    shutil.copytree(locate("court"), tmp_path / "short", ignore=shutil.ignore_patterns("king*"))
    done = run(*arguments.split(), *(["--host", "127.0.0.1", "--port", 0] if arguments.startswith("play") else []))
    assert (done.returncode, done.stderr.count("\n"), cause in done.stderr) == (2, 1, True), done.stderr


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("play", "--camera", "none", "--host", "127.0.0.1", "--port", taken.getsockname()[1])
    assert (done.returncode, "is in use" in done.stderr) == (2, True)


def test_teaching_asks_about_a_sideways_photo_and_the_deck_remembers_its_box(court, tmp_path):
    names = list(EDITIONS["kanai"].copies)
    photo = photo_of(court, [names[:4], names[4:]])[0]
    cv2.imwrite(str(path := tmp_path / "a.jpg"), cv2.rotate(photo, cv2.ROTATE_90_CLOCKWISE))
    teach = ["deck", "teach", "ours", "--game", "love-letter", "--rules", "Kanai", path]
    assert "--turn left" in run(*teach).stderr
    assert run(*teach, "--turn", "left").returncode == 0
    cv2.imwrite(str(path), photo)
    assert [one["card"] for one in json.loads(run("scan", "--json", "--deck", "ours", path).stdout)["cards"]] == names
    assert chosen(Setup(), None, None, None, "ours", None, None).rules == "kanai"
    assert chosen(Setup(), None, "aeg", None, "ours", None, None).rules == "aeg"


def test_scan_and_watch_read_the_first_design_as_the_court_deck(tmp_path):
    first = load_deck(locate("court-first"))
    cv2.imwrite(str(path := tmp_path / "a.jpg"), photo_of(first, [first.cards[:5], first.cards[5:]], length=200)[0])
    assert [
        one["card"] for one in json.loads(run("scan", "--json", "--deck", "court", path).stdout)["cards"]
    ] == first.cards
    stage = Stage(Setting(), np.random.default_rng(0))
    seat = stage.on_table((0.5, 0.8))
    play = stage.visit(seat, seat, [stage.card(first.pictures["princess"][0], seat, 0)])
    video = write_video(tmp_path / "a.mp4", chain(stage.wait(2), play, stage.wait(3)))
    assert "laying the Princess" in run("watch", video).stdout
