"""What a deck remembers besides its pictures, in a file beside them."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from companion.core.errors import RefusalError, complaint
from companion.core.events import CardId
from vision.cards.deck import contents

FILE = "deck.json"
RuleSet = Annotated[CardId, Field(coerce_numbers_to_str=True)]


class Label(BaseModel):
    box: RuleSet | None = None
    """The rule set that its box came with."""
    rules: RuleSet | None = None
    options: dict[str, str | int | bool] = Field(default={}, max_length=20)
    """These two are what it was last played by."""


def unusable(folder: Path, cause: Exception) -> RefusalError:
    return RefusalError("deck.label", path=contents(folder) / FILE, cause=cause)


def read_label(folder: Path) -> Label:
    if not (path := contents(folder) / FILE).exists():
        return Label()
    try:
        return Label.model_validate_json(path.read_text(encoding="utf-8-sig", errors="replace"))
    except ValidationError as error:
        cause = complaint(error.errors()) if error.errors()[0]["loc"] else RefusalError("deck.not_json")
        raise unusable(folder, cause) from None


def box_of(folder: Path) -> str:
    """Empty if that is not known. A damaged label is refused only when its deck is chosen."""
    with suppress(RefusalError, OSError):
        return read_label(folder).box or ""
    return ""


def write_label(folder: Path, label: Label) -> None:
    path = contents(folder) / FILE
    path.with_suffix(".new").write_text(label.model_dump_json(indent=2), encoding="utf-8")
    path.with_suffix(".new").replace(path)
