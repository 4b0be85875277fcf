"""Game records: JSON Lines, a header and then one event a line."""

import codecs
import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from companion.core import typed
from companion.core.errors import RefusalError, complaint
from companion.core.events import Adjust, Event, Hand, Header, Reference
from companion.core.limits import MOST_BYTES, check_round, check_size
from companion.core.referee import Referee
from vision.errors import InputError


def _fields(line: str) -> dict[str, Any]:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise RefusalError("array" if line.lstrip().startswith("[") else "not_an_object")
    return fields


def parse(content: bytes, start_referee: Callable[[Header], Referee]) -> tuple[Referee, list[Event]]:
    """Read a record and referee it. Blank lines count in errors, and not in the `line` of calls and rulings."""
    check_size(0, len(content))
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = content.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        number = content.count(b"\n", 0, error.start) + 1
        raise RefusalError("at_line", line=number, cause=RefusalError("not_utf8")) from None
    rows = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    lines = [(number, line) for number, line in enumerate(rows, 1) if line.strip()]
    if not lines:
        raise RefusalError("empty_record")
    check_size(len(lines), 0)
    number, events = lines[0][0], []
    try:
        referee = start_referee(typed.header(_fields(lines[0][1])))
        for number, line in lines[1:]:  # noqa: B007 (the handlers below name the line)
            events.append(referee.checked(typed.event(_fields(line))))
            referee.take(events[-1])
            for latest in referee.rounds[-1:]:
                check_round(referee.rules, latest)
    except ValidationError as error:
        raise RefusalError("at_line", line=number, cause=complaint(error.errors())) from None
    except RefusalError as error:
        raise RefusalError("at_line", line=number, cause=error) from None
    return referee, events


def read(path: Path, start_referee: Callable[[Header], Referee]) -> Referee:
    try:
        with path.open("rb") as file:
            return parse(file.read(MOST_BYTES + 1), start_referee)[0]
    except OSError as error:
        raise RefusalError("unreadable", path=path, cause=error) from None
    except InputError as error:
        raise RefusalError("in_file", path=path, cause=error) from None


def public(events: Sequence[Event]) -> list[Event]:
    """What every export of a live match has. One may lack the hands, and whatever counts lines or makes up for them."""
    kept: list[Event] = [event for event in events if not isinstance(event, Hand | Reference)]
    while kept and isinstance(kept[-1], Adjust) and kept[-1].source is None:
        kept.pop()
    return kept


def digest(header: Header, events: Sequence[Event]) -> str:
    """The id of a match that was given none. The times of a live one tell it from any other."""
    live = any(event.source and event.t is not None for event in events)
    lines = [event.written() for event in (header, *(public(events) if live else events))]
    return hashlib.sha256(json.dumps(lines, sort_keys=True).encode()).hexdigest()[:32]


def written(header: Header, events: Iterable[Event]) -> str:
    return b"".join(event.as_line() for event in (header, *events)).decode()
