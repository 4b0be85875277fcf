"""The data file on a bad disk, and beside other programs."""

import shutil
import sqlite3
from contextlib import closing
from random import Random

import httpx
import pytest

from companion.core.database import Database
from companion.core.errors import RefusalError, StoreError
from companion.core.events import EVENT, Header
from companion.core.match import Entry
from companion.core.salvage import is_damaged, salvage
from companion.core.schema import upgrade
from companion.core.store import FILE, Filed, Store
from tests.helpers import DEAL, END, card, run, serving, won_by_ada
from tests.views import Described

PAGE = 4096
HEADER = Header(game="love-letter", players=("Ada", "Bo", "Cy"))


def rounds(count):
    return tuple(Entry(EVENT.validate_python(event)) for event in [DEAL, *won_by_ada(), END] * count)


def contents(folder):
    with closing(Store(folder)) as store:
        pictures = [store.picture(str(number)) for number in range(3)]
        return {number: store.match(number)[1] for number in store.filed()}, pictures, store.setting("current")


@pytest.fixture(params=["new", "released"])
def folder(request, home):
    """With three matches, in a file of today's making or as a release made it."""
    home.mkdir(exist_ok=True)
    if request.param == "released":
        with closing(Database(home / FILE)) as database:
            upgrade(database, to=1)
    with closing(Store(home)) as store:
        for number in (1, 2, 3):
            store.file(Filed(number, str(number), "2026-01-01T20:00:00+01:00"))
            store.keep(number, HEADER, rounds(20))
        store.remember(current=3)
        store.add_pictures({str(number): bytes(1500) for number in range(3)})
    (home / "store-1.sqlite3").unlink(missing_ok=True)
    return home


def damaged_copies(whole):
    yield whole[:-PAGE]
    yield whole[: len(whole) // 2 + 100]
    for start in range(0, len(whole), PAGE):
        for filling in (bytes(PAGE), Random(start).randbytes(PAGE)):
            yield whole[:start] + filling + whole[start + PAGE :]


@pytest.mark.slow
def test_whichever_page_is_lost_the_rest_is_saved_and_the_loss_is_told(folder):
    whole, (matches, pictures, current), told = (folder / FILE).read_bytes(), contents(folder), set()
    for damaged in damaged_copies(whole):
        (folder / FILE).write_bytes(damaged)
        said = {phrase.key.removeprefix("lost."): phrase.blanks for phrase in salvage(folder)}
        assert (folder / said["file"]["name"]).read_bytes() == damaged
        assert not is_damaged(folder)
        saved, saved_pictures, saved_current = contents(folder)
        told |= said.keys()
        if "all" in said:
            assert damaged[:PAGE] != whole[:PAGE]
            continue
        assert all(entries == matches[number][: len(entries)] for number, entries in saved.items())
        for kind, harmed in (
            ("matches", matches.keys() - saved.keys()),
            ("events", {number for number in saved if saved[number] != matches[number]}),
        ):
            named = {int(number) for number in said[kind]["matches"].split(",")} if kind in said else set()
            assert named == harmed or (named < harmed and len(damaged) < len(whole) and "newest" in said)
        assert ("pictures" in said, "settings" in said) == (saved_pictures != pictures, saved_current != current)
    assert told >= {"all", "matches", "events", "pictures", "settings", "nothing"}


def test_a_whole_file_is_left_alone(folder):
    before = (folder / FILE).read_bytes()
    assert (salvage(folder), (folder / FILE).read_bytes()) == ([], before)
    assert [path.name for path in folder.iterdir()] == [FILE]


def test_a_damaged_file_stays_as_it_is_where_there_is_no_room_to_save_it(folder, monkeypatch):
    (folder / FILE).write_bytes(damaged := (folder / FILE).read_bytes()[:-PAGE])

    def full(*_):
        raise StoreError("disk_full")

    monkeypatch.setattr("companion.core.salvage._insert", full)
    with pytest.raises(RefusalError, match="disk is full"):
        salvage(folder)
    assert [path.read_bytes() for path in folder.iterdir()] == [damaged]


@pytest.mark.slow
def test_doctor_finds_the_damage_and_play_tells_the_terminal_and_the_phones(folder):
    (folder / FILE).write_bytes(damaged := (folder / FILE).read_bytes()[:-PAGE])
    assert "CHANGE tablecop's data file is damaged" in run("doctor", "--host", "127.0.0.1", "--port", 0).stdout
    assert (folder / FILE).read_bytes() == damaged
    with serving("play", "--camera", "none") as table, httpx.Client(trust_env=False) as phone:
        phone.get(table.link)
        state = phone.get(table.link.split("?")[0] + "api/state?lang=it").json()
    assert "The data file was damaged" in table.said[0]
    assert ("era danneggiato" in state["problem"], state["match"]["id"]) == (True, 3)


def test_deleting_a_match_frees_its_space(folder):
    with closing(Store(folder)) as store:
        for match in (1, 2):
            before = sum(path.stat().st_size for path in folder.iterdir())
            store.delete(match)
            store.shrink()
            assert sum(path.stat().st_size for path in folder.iterdir()) < before
        assert len(store.match(3)[1]) == len(rounds(20))


def test_play_goes_on_while_another_program_reads(phone, home):
    with closing(sqlite3.connect(home / FILE, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM entries").fetchall()
        assert phone.enter(card(0, "priest"), card(1, "handmaid"))["events"] == 3


def test_a_program_that_is_writing_is_named_as_the_cause(phone, home):
    with closing(sqlite3.connect(home / FILE, isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert phone.tell(card(0, "priest")).json()["key"] == "error.store_busy"
    assert phone.enter(card(0, "priest"))["events"] == 2


def test_a_copy_of_the_one_file_has_every_event(phone, home, tmp_path):
    phone.enter(card(0, "priest"), card(1, "handmaid"))
    (backup := tmp_path / "backup").mkdir()
    shutil.copy(home / FILE, backup)
    with closing(Store(backup)) as store:
        assert len(store.match(1)[1]) == 3


def test_the_camera_catches_up_and_the_warning_goes_once_there_is_room(session, phone, home, monkeypatch):
    monkeypatch.setattr("companion.live.session._TRY_AGAIN", 0)
    table = Described(session)
    with closing(sqlite3.connect(home / FILE)) as db:
        db.execute("CREATE TRIGGER full BEFORE INSERT ON entries BEGIN SELECT RAISE(ABORT, 'no room'); END")
        table.lay(0, "priest")
        assert ("no room" in phone.state()["problem"], phone.match()["events"]) == (True, 1)
        db.execute("DROP TRIGGER full")
    session.tick()
    assert (phone.state()["problem"], phone.match()["events"], len(session.store.match(1)[1])) == (None, 2, 2)
