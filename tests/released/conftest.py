"""Each folder holds what the commit of that name wrote, with the bundled decks. It is never written again."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from tests.helpers import serving

RELEASE = Path(__file__).parent / "52fca46"
EXPECTED = json.loads((RELEASE / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def old_home(home):
    return shutil.copytree(RELEASE / "home", home)


@contextmanager
def client_of(*arguments, **settings):
    with (
        serving(*arguments) as table,
        httpx.Client(base_url=table.link.split("?")[0], trust_env=False, timeout=30, **settings) as client,
    ):
        client.table = table
        yield client


def holds(new, old):
    """Whether `new` says all that `old` did. Fields and evidence may be added."""
    if isinstance(old, dict):
        shown = set(old.get("evidence", ())) <= set(new.get("evidence", ()))
        return shown and all(key in new and holds(new[key], value) for key, value in old.items() if key != "evidence")
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old
