import os

import pytest

import companion.cli  # noqa: F401 (limits threads before NumPy loads, as the command does)
from companion.live.setup import Setup
from vision.cards.finder import Finder
from vision.cards.reader import Reader

os.environ["LANGUAGE"] = "en"  # Whatever this computer's.


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TABLECOP_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def finder():
    return Finder()


@pytest.fixture(scope="session")
def court():
    return Setup(deck="court").load_deck()


@pytest.fixture(scope="session")
def animals():
    return Setup(game="happy-families", deck="animals").load_deck()


@pytest.fixture(scope="session")
def court_reader(finder, court):
    return Reader(finder, court)


@pytest.fixture(scope="session")
def animal_reader(finder, animals):
    return Reader(finder, animals)


SLOW = (
    "tests/cli/",
    "tests/evenings/",
    "tests/pages/",
    "tests/released/",
    "tests/live/test_camera.py",
    "tests/live/test_hole_cards.py::test_a_back",
    "tests/live/test_hole_cards.py::test_scan",
    "tests/live/test_kills.py",
    "tests/live/test_logged_rounds.py",
    "tests/live/test_random_evenings.py",
    "tests/live/test_store.py::test_a_folder",
    "tests/live/test_store.py::test_a_second_table",
    "tests/live/test_store.py::test_any_changed_byte",
    "tests/live/test_store.py::test_play",
    "tests/vision/test_cameras.py::test_a_spoilt",
    "tests/vision/test_glare.py",
    "tests/vision/test_held_cards.py",
    "tests/vision/test_home_tables.py",
    "tests/vision/test_privacy.py",
    "tests/vision/test_starting.py",
    "tests/vision/test_teaching.py",
    "tests/vision/test_tracking.py",
    "tests/vision/test_training.py",
    "tests/vision/test_whole_rounds.py",
)


def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(SLOW):
            item.add_marker(pytest.mark.slow)
