"""Non-interference. `python -m tests.benchmarks.twins` tries many more seeds."""

import pytest

from companion.live import secrecy
from tests.evenings.table import FaultError, Table
from tests.evenings.twins import MODES, probe


@pytest.fixture
def tables(home):
    tables = [Table(home / name) for name in ("one", "twin")]
    yield tables
    for table in tables:
        table.close()


@pytest.mark.parametrize("mode", MODES)
def test_other_phones_learn_nothing_of_a_hand_before_the_table_does(tables, mode):
    assert sum(probe(tables, mode, seed) for seed in range(4)) > 40


def test_a_referee_that_judges_every_try_is_caught(tables, monkeypatch):
    monkeypatch.setattr(secrecy, "forget_after_a_change", lambda *_: False)
    with pytest.raises(FaultError, match="a second verdict"):
        for seed in range(60):
            probe(tables, "whole hand", seed)
