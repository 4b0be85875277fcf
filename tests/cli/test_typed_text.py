"""What is typed in flags, or lies in a file, stays text."""

import json

import pytest

from companion.cli.options import chosen
from companion.live.setup import Setup
from tests.helpers import run
from vision.errors import InputError


def flags(players=None, house=None):
    return chosen(Setup(), None, None, players, None, None, house)


@pytest.mark.parametrize(
    "typed", ["Ada,Bo,Cy", " Ada , Bo,Cy,", "'Ada,Bo,Cy'", "'Ada', 'Bo', \"Cy\"", "\u201cAda\u201d,Bo,Cy"]
)
def test_quotes_and_spaces_are_no_part_of_a_name(typed):
    assert flags(typed).players == ["Ada", "Bo", "Cy"]


def test_apostrophes_and_pairs_can_be_part_of_a_name():
    names = flags("D'Arcy,Niccolo',Mum and Dad,'Bo and Cy'").players
    assert names == ["D'Arcy", "Niccolo'", "Mum and Dad", "Bo and Cy"]


@pytest.mark.parametrize("typed", ["'Ada', Bo and Cy", "Ada, Bo, and Cy", "Ada, Bo e Cy", "Ada & Bo"])
def test_a_list_written_as_a_sentence_is_refused(typed):
    with pytest.raises(InputError, match="a comma between names"):
        flags(typed)


@pytest.mark.parametrize("option", ["next=banana", "score=goals", "deal=0", "ties=coin", "checks=never"])
def test_a_value_that_no_game_takes_is_refused(option):
    with pytest.raises(InputError, match=option.partition("=")[0]):
        flags(house=[option])


@pytest.mark.parametrize("ending", ["", '{"event": "\\u001b[2J"}'])
def test_control_codes_do_not_reach_the_terminal(tmp_path, ending):
    family = {"event": "family", "family": "\x1b[2J\x9b31mcat\u202e"}
    header = {"event": "game", "game": "happy-families", "players": ["Ada", "Bo"]}
    record = tmp_path / "cats\u202e.jsonl"
    record.write_text("\n".join([*map(json.dumps, [header, family | {"player": 0}, family | {"player": 1}]), ending]))
    done = run("replay", record)
    printed = done.stdout + done.stderr
    assert "\\x1b[2" in printed
    assert not set(printed) & set("\x1b\x9b\u202e")
