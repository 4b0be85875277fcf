import pytest

import companion.cli  # noqa: F401 (limits threads before NumPy loads, as the command does)
from companion.live.setup import Setup
from vision.cards.finder import Finder
from vision.cards.reader import Reader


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
    "tests/live/test_camera.py",
    "tests/live/test_kills.py",
    "tests/live/test_random_evenings.py",
    "tests/vision/test_cameras.py::test_a_spoilt",
    "tests/vision/test_glare.py::test_a_pile",
    "tests/vision/test_held_cards.py",
    "tests/vision/test_tracking.py",
    "tests/vision/test_training.py",
    "tests/vision/test_whole_rounds.py",
)


def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(SLOW):
            item.add_marker(pytest.mark.slow)
