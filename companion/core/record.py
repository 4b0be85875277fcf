"""Game records: JSON Lines, a header and then one event a line."""

import codecs
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from companion.core.errors import IllegalEventError
from companion.core.events import EVENT, RECORD_VERSION, Event, Header, fold
from companion.core.match import MOST_EVENTS
from companion.core.referee import Referee
from vision.errors import InputError

MOST_BYTES = 8_000_000


def complaint(errors: Sequence[Any]) -> str:
    """The first thing wrong with an event, in a few words."""
    first = errors[0]
    if first["type"] == "union_tag_invalid":
        return f"there is no event called {str(first['ctx']['tag'])[:40]!r}"
    if first["type"] == "union_tag_not_found":
        return "the field 'event' is missing"
    name = next((part for part in reversed(first["loc"]) if isinstance(part, str)), "event")
    return f"the field {name!r} is missing" if first["type"] == "missing" else f"{name!r}: {first['msg']}"


def _fields(line: str) -> dict[str, Any]:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise InputError("this is not a JSON object; a record has one whole event on each line")
    keywords = {key: fold(fields[key]) for key in ("event", "as", "choice") if isinstance(fields.get(key), str)}
    return fields | keywords


def _header(fields: dict[str, Any]) -> Header:
    if fields.get("event") != "game":
        raise InputError('a record starts with {"event": "game", ...}')
    if isinstance(fields.get("version"), int) and fields["version"] > RECORD_VERSION:
        raise InputError(f"this record has format version {fields['version']}; upgrade tablecop to read it")
    return Header.model_validate(fields)


def parse(content: bytes, start_referee: Callable[[Header], Referee]) -> tuple[Referee, list[Event]]:
    """Read a record and referee it. Blank lines count in errors, and not in the `line` of calls and rulings."""
    if len(content) > MOST_BYTES:
        raise InputError(f"a record may be {MOST_BYTES // 1_000_000} MB at most")
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = content.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        number = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {number}: this is not UTF-8 text; save the record as UTF-8") from None
    rows = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    lines = [(number, line) for number, line in enumerate(rows, 1) if line.strip()]
    if not lines or len(lines) > MOST_EVENTS:
        raise InputError(f"a record may have {MOST_EVENTS} events at most" if lines else "the record is empty")
    number, events = lines[0][0], []
    try:
        referee = start_referee(_header(_fields(lines[0][1])))
        for number, line in lines[1:]:  # noqa: B007 (the handlers below name the line)
            events.append(referee.checked(EVENT.validate_python(_fields(line))))
            referee.take(events[-1])
    except ValidationError as error:
        raise InputError(f"line {number}: {complaint(error.errors())}") from None
    except (IllegalEventError, InputError) as error:
        raise InputError(f"line {number}: {error}") from None
    return referee, events


def read(path: Path, start_referee: Callable[[Header], Referee]) -> Referee:
    try:
        with path.open("rb") as file:
            return parse(file.read(MOST_BYTES + 1), start_referee)[0]
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def written(header: Header, events: Iterable[Event]) -> str:
    return "".join(json.dumps(event.written(), ensure_ascii=False) + "\n" for event in (header, *events))
