import json
from pathlib import Path

import pytest

from companion.core.language import languages
from companion.core.record import parse
from companion.core.report import report
from companion.games.catalog import start_referee
from tests.helpers import card
from vision.errors import InputError

RECORD = (Path(__file__).parents[1] / "released/52fca46/records/ruled.jsonl").read_text(encoding="utf-8")
HEADER = RECORD.splitlines()[0]


def verdict(text, encoding="utf-8"):
    return report(parse(text.encode(encoding), start_referee)[0])


def test_a_version_1_record_reads_whole():
    assert verdict(RECORD)["scores"] == [1, 0, 0]
    assert [(call["rule"], call["line"], call["ruling"]) for call in verdict(RECORD)["rounds"][0]["calls"]] == [
        ("countess", 4, "out")
    ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (RECORD, "utf-8-sig"),
        (RECORD, "utf-16"),
        (RECORD.replace("\n", "\r\n"), "utf-8"),
        ("\n" + RECORD.replace("\n", "\n  \n"), "utf-8"),
        (
            RECORD.replace("countess", "COUNTESS").replace('"card",', '"Card",').replace('"prince"', '"Principe"'),
            "utf-8",
        ),
    ],
)
def test_a_record_reads_the_same_however_it_was_saved(text, encoding):
    assert verdict(text, encoding) == verdict(RECORD)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ('{"event": "round"}', "line 1: a record starts with"),
        (HEADER.replace('"version": 1', '"version": 2'), "line 1: .*version 2; upgrade"),
        (HEADER.replace("standard", "turbo"), "line 1: .*no rules called 'turbo'"),
        (HEADER + "\n\n{broken", "line 3: this is not a JSON object"),
        (HEADER + '\n{"event": "card", "player": 0}', "line 2: the field 'card' is missing"),
        (HEADER + '\n{"event": "card", "player": 5, "card": "king"}', "line 2: player 5 is not at the table"),
        (HEADER + '\n{"event": "card", "player": 0, "card": "spy"}', "line 2: .*no card called 'spy'"),
        (HEADER + '\n{"event": "shuffle"}', "line 2: there is no event called 'shuffle'"),
        (HEADER + '\n{"event": "draw"}' * 20_000, "20000 events at most"),
        (HEADER + '\n{"event": "card", "player": 0, "card": "guard"}' * 4000, "a round may have 200 events"),
        (
            HEADER
            + '\n{"event": "round"}'
            + '\n{"event": "ruling", "line": 2, "choice": "take-back", "stands": true}' * 21,
            "at most 20 rulings",
        ),
        (HEADER.replace('"version": 1', '"version": "2"'), "version 2; upgrade"),
        (HEADER.replace('"version": 1', '"version": 2.0'), "version 2; upgrade"),
        (RECORD + RECORD, "a second record starts here"),
        (f"[{HEADER}]", "a JSON array"),
    ],
    ids=range(16),
)
def test_a_bad_line_is_named(text, message):
    with pytest.raises(InputError, match=message):
        verdict(text)


def test_fields_and_options_may_be_in_any_case():
    events = [{"event": "card", "player": 0, "card": "handmaid", "Source": "Camera"}, card(1, "baron", Target=0)]
    header = json.loads(HEADER) | {"options": {"Hearts": "2", "gentle": "no"}}
    referee, _ = parse("\n".join(map(json.dumps, [header, *events])).encode(), start_referee)
    assert (referee.goal, referee.header.option("gentle")) == (2, False)
    assert [(call.rule, call.doubt) for call in referee.rounds[0].calls] == [("target", "camera")]


def test_an_extra_field_called_role_is_kept_like_any_other():
    _, events = parse(f"{HEADER}\n{json.dumps(card(0, 'guard', 'play') | {'role': 'host'})}".encode(), start_referee)
    assert (events[0].role, events[0].written()["role"], events[0].written()["as"]) == ("play", "host", "play")


def test_every_language_has_every_sentence_with_the_same_blanks():
    def blanks(sentence):
        return {part.split("}")[0] for part in sentence.split("{")[1:]}

    folder = Path(__file__).parents[2] / "companion/core/languages"
    for language in languages():
        own = json.loads((folder / f"{language}.json").read_text(encoding="utf-8"))
        assert {key: blanks(text) for key, text in own.items()} == {
            key: blanks(text) for key, text in json.loads((folder / "en.json").read_text(encoding="utf-8")).items()
        }
