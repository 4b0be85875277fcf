from typing import Any


class InputError(ValueError):
    """Something the user gave cannot be used. The language files say why under its `key`, and what to do."""

    def __init__(self, key: str, **blanks: Any) -> None:
        super().__init__(key, blanks)
        self.key, self.blanks = f"error.{key}", blanks
