"""Non-interference. `python -m tests.benchmarks.twins` tries many more seeds."""

import pytest

from companion.live import secrecy
from tests.evenings.table import FaultError
from tests.evenings.twins import MODES, probe


@pytest.mark.parametrize("mode", MODES)
def test_other_phones_learn_nothing_of_a_hand_before_the_table_does(home, mode):
    assert sum(probe(home, mode, seed) for seed in range(3)) > 20


def test_a_referee_that_judges_every_try_is_caught(home, monkeypatch):
    monkeypatch.setattr(secrecy, "forget_after_a_change", lambda *_: False)
    with pytest.raises(FaultError, match="a second verdict"):
        for seed in range(60):
            probe(home, "whole hand", seed)
