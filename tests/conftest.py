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
