"""What can go wrong with a match. Each is a key of the language files and its values, and reads as English."""

import errno
from collections.abc import Sequence
from typing import Any

from companion.core.events import LONGEST_NAME
from companion.core.language import words
from companion.core.now import Phrase
from vision.errors import InputError

_CAUSES = {
    "int": "whole",
    "float": "number",
    "finite": "number",
    "bool": "yes_or_no",
    "string_too_short": "empty",
    "string_too_long": "long",
    "too_long": "long",
    "string": "text",
    "greater": "least",
    "less": "most",
    "list": "list",
    "tuple": "list",
    "literal": "choice",
}
"""Our sentence for each of pydantic's kinds of error, by how its name begins."""


def _text(value: object, language: str) -> str:
    if isinstance(value, InputError):
        return worded(value).said(language)
    if isinstance(value, OSError):
        return words(language).get(f"system.{errno.errorcode.get(value.errno or 0)}", value.strerror or str(value))
    if isinstance(value, Phrase):
        return words(language, value.blanks.get("naming", ""))[value.key]
    if isinstance(value, list):
        return ", ".join(_text(part, language) for part in value)
    # What a user typed may hold half an emoji, which cannot be sent.
    return str(value).encode(errors="replace").decode()


class RefusalError(InputError):
    status = 400
    """As HTTP has it."""

    def __init__(self, key: str, status: int | None = None, **values: Any) -> None:
        super().__init__(key, **values)
        self.status, self.args = status or self.status, (self.said("en"),)

    def values(self, language: str) -> dict[str, str]:
        return {name: _text(value, language) for name, value in self.blanks.items()}

    def said(self, language: str) -> str:
        return words(language)[self.key].format_map(self.values(language))


def worded(error: InputError) -> RefusalError:
    """`vision` raises only keys, as it has no language."""
    return error if isinstance(error, RefusalError) else RefusalError(error.key.removeprefix("error."), **error.blanks)


class IllegalEventError(RefusalError):
    """An event that cannot belong to this game at all, as opposed to a cheat."""


class StaleError(RefusalError):
    """Somebody else changed the match first."""

    def __init__(self) -> None:
        super().__init__("stale", 409)


class StoreError(RefusalError):
    """Nothing could be stored or read."""

    status = 507


def complaint(errors: Sequence[Any]) -> RefusalError:
    """The first thing that pydantic found wrong, in a few words."""
    first = errors[0]
    if first["type"] == "union_tag_invalid":
        return RefusalError("no_event", name=repr(str(first["ctx"]["tag"])[:40]))
    if first["loc"][-1:] == ("str",):  # It has tried each type that an option's value may have.
        return RefusalError("field.other", name=repr(first["loc"][-2]))
    name = repr(next((part for part in reversed(first["loc"]) if isinstance(part, str)), "event"))
    if first["type"] in ("missing", "union_tag_not_found"):
        return RefusalError("no_field", name=name)
    if name == "'scores'":
        return RefusalError("head_start")
    if first["type"] == "string_too_long" and first["ctx"]["max_length"] == LONGEST_NAME:
        return RefusalError("long_name", most=LONGEST_NAME)
    if first["type"] == "value_error":
        return RefusalError("control_codes")
    cause = next((cause for kind, cause in _CAUSES.items() if first["type"].startswith(kind)), "other")
    limits = first.get("ctx", {})
    limit = next((limits[key] for key in ("ge", "le", "max_length", "expected") if key in limits), "")
    return RefusalError(f"field.{cause}", name=name, limit=str(limit).replace(" or ", ", "))
