"""Events and options as people type them. What is already stored never comes through here."""

import json
from collections.abc import Mapping
from typing import Any, Literal, get_args

from pydantic import BaseModel, TypeAdapter, ValidationError

from companion.core.errors import RefusalError
from companion.core.events import EVENT, MARKS, RECORD_VERSION, Event, Header, fold
from companion.core.names import tidy_name

_MODELS = {model.model_fields["event"].default: model for model in (Header, *get_args(Event))}
_KEYWORDS = ("event", "as", "choice", "source")
_WHOLE_NUMBER, _YES_OR_NO = TypeAdapter(int), TypeAdapter(bool)
_CARDS_EACH: TypeAdapter[int | str] = TypeAdapter(int | Literal["all"])
_REFUSALS = {_WHOLE_NUMBER: "option.number", _YES_OR_NO: "option.yes_or_no", _CARDS_EACH: "option.deal"}
_OPTIONS: dict[str, TypeAdapter[Any] | None] = {
    "checks": None,
    "deal": _CARDS_EACH,
    "gentle": _YES_OR_NO,
    "guide": _YES_OR_NO,
    "hearts": _WHOLE_NUMBER,
    "naming_a_guard": None,
    "next": None,
    "policeman": None,
    "refill": _WHOLE_NUMBER,
    "score": None,
    "score_only": _YES_OR_NO,
    "ties": None,
}
OPTIONS = tuple(_OPTIONS)
POLICEMEN = ("nobody", "person", "phones")
_DEEPEST = 32
"""Levels of nesting in a field. Far deeper ones cannot be written again."""


def option_name(typed: str) -> str:
    usual = fold(typed).replace("-", "_").replace(" ", "_")
    return usual if usual in _OPTIONS else typed


def options(typed: Mapping[str, Any]) -> dict[str, Any]:
    """Those of other programs stay as they are."""
    usual = {option_name(key): value for key, value in typed.items()}
    for key in usual.keys() & _OPTIONS.keys():
        usual[key] = fold(usual[key]) if isinstance(usual[key], str) else usual[key]
        if kind := _OPTIONS[key]:
            try:
                usual[key] = kind.validate_python(usual[key])
            except ValidationError:
                raise RefusalError(_REFUSALS[kind], option=key) from None
    return usual


def _is_too_deep(value: Any, depth: int = 0) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return depth > _DEEPEST or any(_is_too_deep(part, depth + 1) for part in inner)


def _usual(typed: Mapping[str, Any]) -> dict[str, Any]:
    """With the event's own fields and keywords in lower case, and nothing that could not be written again."""
    if _is_too_deep(typed):
        raise RefusalError("too_deep", most=_DEEPEST)
    try:
        fields = json.loads(json.dumps(typed, ensure_ascii=False, allow_nan=False).encode(errors="replace"))
    except ValueError:
        raise RefusalError("not_finite") from None
    kind = fields.get("event") or next((value for key, value in fields.items() if fold(key) == "event"), "")
    model: type[BaseModel] = _MODELS.get(fold(str(kind)), Header)
    own = {field.alias or key for key, field in model.model_fields.items()} - fields.keys()
    fields = {fold(key) if fold(key) in own else key: value for key, value in fields.items()}
    fields.pop(MARKS, None)
    return {key: fold(v) if key in _KEYWORDS and isinstance(v, str) else v for key, v in fields.items()}


def event(typed: Mapping[str, Any]) -> Event:
    if (fields := _usual(typed)).get("event") == "game":
        raise RefusalError("second_record")
    return EVENT.validate_python(fields)


def header(typed: Mapping[str, Any]) -> Header:
    if (fields := _usual(typed)).get("event") != "game":
        raise RefusalError("no_header")
    # A newer record may have changed anything else, so its version is looked at first.
    version = Header.model_validate({"version": fields.get("version", 1), "game": "any", "players": ()}).version
    if version > RECORD_VERSION:
        raise RefusalError("newer_record", version=version)
    read = Header.model_validate(fields)
    usual = {"players": tuple(map(tidy_name, read.players)), "options": read.options and options(read.options)}
    return read.model_copy(update=usual)
