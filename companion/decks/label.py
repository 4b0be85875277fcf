"""What a deck remembers besides its pictures, in a file beside them."""

from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from vision.cards.deck import contents

FILE = "deck.json"


class Label(BaseModel):
    box: str | None = None
    """The rule set that its box came with."""
    rules: str | None = None
    options: dict[str, str | int | bool] = Field(default={}, max_length=20)
    """These two are what it was last played by."""


def read_label(folder: Path) -> Label:
    """A deck needs none, so one that cannot be read costs only a choice at set-up."""
    try:
        return Label.model_validate_json((contents(folder) / FILE).read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeError, ValidationError):
        return Label()


def write_label(folder: Path, label: Label) -> None:
    path = contents(folder) / FILE
    path.with_suffix(".new").write_text(label.model_dump_json(indent=2), encoding="utf-8")
    path.with_suffix(".new").replace(path)
