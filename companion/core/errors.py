"""What can go wrong with a match. Each is a key of the language files and its values, and reads as English."""

from collections.abc import Sequence
from typing import Any

from companion.core.language import words
from vision.errors import InputError


def _text(value: object) -> str:
    """What a user typed may hold half an emoji, which cannot be sent."""
    return str(value).encode(errors="replace").decode()


class RefusalError(InputError):
    status = 400
    """As HTTP has it."""

    def __init__(self, key: str, status: int | None = None, **values: Any) -> None:
        self.key, self._values, self.status = f"error.{key}", values, status or self.status
        super().__init__(self.said("en"))

    def values(self, language: str) -> dict[str, str]:
        return {name: v.said(language) if isinstance(v, RefusalError) else _text(v) for name, v in self._values.items()}

    def said(self, language: str) -> str:
        return words(language)[self.key].format_map(self.values(language))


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
    name = repr(next((part for part in reversed(first["loc"]) if isinstance(part, str)), "event"))
    if first["type"] in ("missing", "union_tag_not_found"):
        return RefusalError("no_field", name=name)
    return RefusalError("bad_field", name=name, cause=first["msg"])
